"""Tells a command from talk, the same on every platform."""

import re
from itertools import groupby

from sd_core.api import Call, hookimpl
from sd_core.spelling import UNSEEN, fold, visible
from sd_core.text import Style, Text, excerpt, plain

_COMMAND = re.compile(
    rf"[\s{UNSEEN}]*[/!／！](?P<name>[\w{UNSEEN}\u0300-\u036f]+(?:-\w+)*)"
    r"(?P<stop>[.,;:!?…。，：！？—–]+\s*|\s+|$)"
)


@hookimpl
def parse(text: Text) -> Call | None:
    whole = plain(text)
    found = _COMMAND.match(whole)
    if not found or not (name := fold(found["name"])):
        return None
    rest = whole[found.end() :].strip()
    styled = excerpt(text, found.end()) if any(span.styles for span in text) else ()
    return Call(
        name,
        rest if visible(rest) else "",
        _first_emphasis(styled),
        colon=":" in fold(found["stop"]),
        formatted=styled,
    )


def _first_emphasis(text: Text) -> str:
    runs = groupby(text, lambda span: bool(span.styles & {Style.BOLD, Style.UNDERLINE}))
    passages = (plain(tuple(spans)).strip() for marked, spans in runs if marked)
    return next(filter(None, passages), "")
