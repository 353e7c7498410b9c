"""Tells a command from talk, the same on every platform."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from sd_core.api import Call, hookimpl
from sd_core.text.spans import Style, Text, excerpt, plain
from sd_core.text.spelling import UNSEEN, fold, visible

# A slash and a space start an aside: Element sends `// wait` as `/ wait`.
_COMMAND = re.compile(
    rf"[\s{UNSEEN}]*(?:[/／]|[!！](?P<space>[ \u00a0]{{0,3}}))"
    rf"(?P<name>[\w{UNSEEN}\u0300-\u036f]+(?:-\w+)*)"
    r"(?P<stop>[.,;:!?…。，：！？—–]+\s*|\s+|$)"
)
_LITERAL = {Style.QUOTE, Style.CODE, Style.PRE}
_MOST_LATER, _LONGEST_WORD = 100, 40


@hookimpl
def parse(text: Text) -> Call | None:
    whole = plain(text)
    found = _COMMAND.match(whole)
    if not found or not (name := fold(found["name"])):
        return None
    if any(Style.QUOTE in span.styles for span in excerpt(text, *found.span("name"))):
        return None
    rest = whole[found.end() :].strip()
    styled = excerpt(text, found.end()) if any(span.styles for span in text) else ()
    return Call(
        name,
        rest if visible(rest) else "",
        _first_emphasis(styled),
        colon=":" in fold(found["stop"]),
        formatted=styled,
        spaced=bool(found["space"]),
        later=tuple(islice(_later_commands(text, found.end("name")), _MOST_LATER)),
        word=whole[found.start("name") :][:_LONGEST_WORD].split()[0],
    )


def command_line(line: str) -> Call | None:
    """The command that starts this line."""
    found = _COMMAND.match(line)
    if not found or not (name := fold(found["name"])):
        return None
    return Call(name, line[found.end() :].strip(), spaced=bool(found["space"]))


def has_command_line(text: Text) -> bool:
    return any(_later_commands(text, 0))


def blanked(text: Text) -> str:
    """The characters, with a dot for each in a quotation or in code, where nothing is a command."""
    return "".join(re.sub(".", "…", s.text) if s.styles & _LITERAL else s.text for s in text)


def _later_commands(text: Text, start: int) -> Iterator[Call]:
    return filter(None, map(command_line, blanked(text)[start:].splitlines()[1:]))


def _first_emphasis(text: Text) -> str:
    runs = groupby(text, lambda span: bool(span.styles & {Style.BOLD, Style.UNDERLINE}))
    passages = (plain(tuple(spans)).strip() for marked, spans in runs if marked)
    return next(filter(None, passages), "")
