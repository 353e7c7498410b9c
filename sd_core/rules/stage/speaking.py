"""Finds out whether the ZM's words are those of someone in the cast, and whose."""

import re

from msgspec import Struct

from sd_core.api import Ask, Choice, Reader, Step, Words, joined, phrase, tidy_name
from sd_core.api.reading.acting import labelled
from sd_core.api.reading.reader import LONGEST_NAME
from sd_core.rules.stage import cast
from sd_core.rules.stage.cast import Member

_MOST_WORDS = 5
"""In a name. What is longer is a sentence that happens to have a colon."""
_LABEL = re.compile(rf"([^:：\n!?]{{1,{LONGEST_NAME}}})[:：](?![)(/]|(?<=\d:)\d)[*_]*\s*")


class Label(Struct, frozen=True):
    """`NAME:` or `as NAME:`, whoever that may be."""

    name: str
    words: int
    """Where the words start."""
    has_as: bool


def read_label(step: Step, text: str) -> Label | None:
    """None too if it is a survivor's. A part of their name yields to a whole one of the cast."""
    if not (found := _LABEL.match(text)):
        return None
    reader = Reader(found[1])
    has_as = step.vocabulary.take("modifier", reader) == "as" and bool(reader)
    name = tidy_name((reader.rest() if has_as else found[1]).strip("*_ "))
    if not 0 < len(Reader(name).words) <= _MOST_WORDS or cast.is_survivor(step, name):
        return None
    if cast.wholly(step.names, name) and not cast.exactly(name, cast.known_to_sender(step)):
        return None
    return Label(name, found.end(), has_as)


def speaker_of(step: Step, text: str) -> tuple[Member | None, int]:
    """Who speaks in the ZM's `/say`, and where their words start. None leaves it to a survivor."""
    if not (label := read_label(step, text)):
        return _without_colon(step, text)
    members = cast.known_to_sender(step)
    if member := cast.exactly(label.name, members):
        return member, label.words
    # After `as`, a part of a hidden name may as well be a new one, and must not give it away.
    is_sure = not label.has_as
    meant = cast.fitting(step, label.name, members if is_sure else cast.known_here(step))
    if not (label.has_as and step.vocabulary.offered):
        if len(meant) == 1 and (is_sure or meant[0].is_met):
            return meant[0], label.words
        if meant or not _is_plainly_new(step, text, label):
            raise _who_speaks(step, text, label)
    return Member(label.name), label.words


def speaker_in_talk(step: Step, text: str) -> tuple[Member | None, int]:
    """Nobody is asked about talk, so it must name someone whom the table knows, or name in full."""
    if label := read_label(step, text):
        member = cast.exactly(label.name, cast.known_to_sender(step))
        meant = [member] if member else cast.fitting(step, label.name, cast.known_here(step))
        if len(meant) == 1 and text[label.words :].strip():
            return meant[0], label.words
    return None, 0


def _without_colon(step: Step, text: str) -> tuple[Member | None, int]:
    """`as Okafor Who sent you?`, which needs the whole of a name that is known."""
    reader = Reader(text[:200])
    if step.vocabulary.take("modifier", reader) != "as" or not text[:1].islower():
        return None, 0
    members, start = cast.known_to_sender(step), reader.peek().start
    for word in reversed(reader.words[reader.at :][:5]):
        name = text[start : word.start + len(word.typed)]
        if (member := cast.exactly(name, members)) and not cast.is_survivor(step, name):
            return member, len(text) - len(text[start + len(name) :].lstrip(" ,—–-\n"))
    return None, 0


def _is_plainly_new(step: Step, text: str, label: Label) -> bool:
    """For a ZM who plays a survivor, `as I said: no` may be that survivor's words."""
    has_survivor = step.player and step.player.active
    is_prose = not text[0].islower() or label.name.split()[-1].islower()
    return label.has_as and not (has_survivor and is_prose)


def _who_speaks(step: Step, text: str, label: Label) -> Ask:
    words, player = text[label.words :], step.player
    names = [m.name for m in cast.fitting(step, label.name, cast.known_here(step))]
    choices = [
        *(_say(step, phrase("who.as", name=name), _as(name, words)) for name in names),
        _say(step, phrase("cast.new", name=label.name), _as(label.name, words)),
    ]
    if player and player.active:
        own = step.active()
        choices.append(_say(step, phrase("who.as", name=own), labelled(own, text)))
    choices.append(Choice(phrase("cast.narrate"), "/narrate", player, arguments=text))
    return Ask(phrase("cast.who_speaks", name=label.name), choices)


def _say(step: Step, label: Words, arguments: Words) -> Choice:
    return Choice(label, "/say", step.player, arguments=arguments)


def _as(name: str, words: str) -> Words:
    return joined(["as ", name, ": ", words], "")
