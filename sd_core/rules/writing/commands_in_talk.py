"""Finds commands in what someone wrote, so that the story does not keep them as prose.

A post's only command runs if it is a roll on a line of its own. Any other is only offered.
"""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct, structs

from sd_core.api import Call, Choice, Step, Text, brief, phrase, plain
from sd_core.api.reading.acting import playable, who_acts
from sd_core.api.reading.asides import story_in
from sd_core.api.words import formatted
from sd_core.rules.parser import blanked, command_line, parse
from sd_core.rules.writing.prose import tidy
from sd_core.text.spans import excerpt, without

_ROLLS = ("risk", "roll")
_LINE = re.compile(r"^[^\w\n]{0,9}[/!／！].*", re.M)
_IN_MID_LINE = re.compile(r"(?<=[\s(\[])[/!](\w{1,32})(?![\w/])")
_REST = re.compile(r"[^\n)\]]*")
_MOST_OFFERED, _LONGEST_LABEL = 3, 60


class _Found(Struct, frozen=True):
    name: str
    start: int
    end: int


def command_in(step: Step, text: Text) -> Call | None:
    """The command that the message starts with, if this campaign has it."""
    return _known(step, step.rules.hook.parse(text=text))


def story_of(step: Step, post: Text) -> Text:
    """What the story keeps of talk: no asides, and no lines that are commands."""
    story = story_in(post, step.vocabulary)
    lines = [(max(each.start - 1, 0), each.end) for each in _command_lines(step, story)]
    return tidy(without(story, lines) if lines else story)


def roll_in(step: Step, post: Text) -> Call | None:
    """The line that is to run, if there is one. A risk that names nobody is the post's actor's."""
    story = story_in(post, step.vocabulary)
    found = list(islice(_command_lines(step, story), 2))
    if not _is_one_roll(found):
        return None
    call = parse(excerpt(story, found[0].start, found[0].end))
    if not (call and step.player) or found[0].name != "risk" or not playable(step, step.player)[1:]:
        return call
    actor, _ = who_acts(step, step.player, plain(story))
    if not actor or actor.id == step.player.active or who_acts(step, step.player, call.text)[0]:
        return call
    text = f"as {actor.name}{':' if call.colon else ''} {call.text}"
    return structs.replace(call, text=text, colon=False, offered=True)


def offer_commands(step: Step, post: Text) -> None:
    story = story_in(post, step.vocabulary)
    found = list(islice(_command_lines(step, story), _MOST_OFFERED))
    if _is_one_roll(found):
        return
    if found := found or list(islice(_rolls_in_mid_line(step, story), 1)):
        choices = [_choice(step, each.name, excerpt(story, each.start, each.end)) for each in found]
        step.answer(phrase("command.not_first", command=found[0].name), choices)


def _is_one_roll(found: list[_Found]) -> bool:
    return len(found) == 1 and found[0].name in _ROLLS


def _choice(step: Step, name: str, line: Text) -> Choice:
    call = parse(line)
    text = formatted(call.formatted) or call.text if call else ""
    label = brief(formatted(line), _LONGEST_LABEL)
    return Choice(label, f"/{name}", step.player, arguments=text)


def _command_lines(step: Step, story: Text) -> Iterator[_Found]:
    for line in _LINE.finditer(blanked(story)):
        if call := _known(step, command_line(line[0])):
            yield _Found(step.rules.commands[call.name].name, *line.span())


def _rolls_in_mid_line(step: Step, story: Text) -> Iterator[_Found]:
    """A ZM who names a command is teaching it, and a question is only about it."""
    if step.is_zm or not step.campaign.in_session:
        return
    whole = blanked(story)
    for found in _IN_MID_LINE.finditer(whole):
        command = step.rules.commands.get(step.vocabulary.english("command", found[1]))
        if command and command.name in _ROLLS and (rest := _REST.match(whole, found.end())):
            if "?" not in rest[0]:
                yield _Found(command.name, found.start(), rest.end())
            return


def _known(step: Step, call: Call | None) -> Call | None:
    if call:
        call = structs.replace(call, name=step.vocabulary.english("command", call.name))
    return call if call and call.name in step.rules.commands else None
