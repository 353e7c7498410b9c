"""Tells a command from talk, the same on every platform."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from sd_core.api import Call, hookimpl
from sd_core.text.spans import Span, Style, Text, excerpt, plain
from sd_core.text.spelling import UNSEEN, fold, visible

_COMMAND = re.compile(
    rf"[\s{UNSEEN}]*[/!／！](?P<space>[ \u00a0]{{0,3}})"
    rf"(?P<name>[\w{UNSEEN}\u0300-\u036f]+(?:-\w+)*)"
    r"(?P<stop>[.,;:!?…。，：！？—–]+\s*|\s+|$)"
)
LITERAL = {Style.QUOTE, Style.CODE, Style.PRE}
_MOST_LATER = 100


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
    )


def command_line(line: str) -> Call | None:
    """The command that starts this line."""
    found = _COMMAND.match(line)
    if not found or not (name := fold(found["name"])):
        return None
    return Call(name, line[found.end() :].strip(), spaced=bool(found["space"]))


def _later_commands(text: Text, start: int) -> Iterator[Call]:
    """A line in a quotation or in code is not a command."""
    rest = "".join(map(_unless_literal, excerpt(text, start)))
    return filter(None, map(command_line, rest.splitlines()[1:]))


def _unless_literal(span: Span) -> str:
    return re.sub(r".+", "…", span.text) if span.styles & LITERAL else span.text


def _first_emphasis(text: Text) -> str:
    runs = groupby(text, lambda span: bool(span.styles & {Style.BOLD, Style.UNDERLINE}))
    passages = (plain(tuple(spans)).strip() for marked, spans in runs if marked)
    return next(filter(None, passages), "")
