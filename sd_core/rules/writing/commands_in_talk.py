"""Finds commands in what someone wrote, so that the story does not keep them as prose."""

import re
from collections.abc import Iterator

from msgspec import structs

from sd_core.api import Call, Step, Text, plain
from sd_core.rules.parser import LITERAL, command_line
from sd_core.text.spans import excerpt

_LATER_LINE = re.compile(r"\n(.+)")


def command_in(step: Step, text: Text) -> Call | None:
    """The command that the message starts with, if this campaign has it."""
    return _known(step, step.rules.hook.parse(text=text))


def later_commands(step: Step, text: Text) -> Iterator[tuple[Call, int, int]]:
    """Each command that starts a later line, with where that line starts and ends."""
    for line in _LATER_LINE.finditer(plain(text)):
        if (call := _known(step, command_line(line[1]))) and not any(
            span.styles & LITERAL for span in excerpt(text, *line.span(1))
        ):
            yield call, *line.span()


def without_commands(step: Step, text: Text) -> Text:
    kept: Text = ()
    position = 0
    for _, start, end in later_commands(step, text):
        kept, position = kept + excerpt(text, position, start), end
    return kept + excerpt(text, position)


def _known(step: Step, call: Call | None) -> Call | None:
    if call:
        call = structs.replace(call, name=step.vocabulary.english("command", call.name))
    return call if call and call.name in step.rules.commands else None
