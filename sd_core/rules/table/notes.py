"""Private notes. They are lasting entries of the history, so `/undo` leaves them."""

import re
from collections.abc import Sequence
from zlib import crc32

from sd_core.api import (
    Choice,
    Entry,
    Phase,
    Reader,
    Refusal,
    Report,
    Step,
    Use,
    When,
    brief,
    command,
    lines,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.api.events import Noted, only
from sd_core.api.words import formatted
from sd_core.rules.table.lists import number_to_remove, private_history, require_at_most
from sd_core.rules.writing.voices import tell

_MOST_NOTES, _LONGEST_NOTE = 50, 1000
_MOST_CHOICES, _LONGEST_LABEL = 18, 24
_WHICH = re.compile(r"([@+]?)#?(\d{1,12})")
"""A note's number. A choice has `@` and its tag, or `+` and how many notes to pass over."""


def _only_reads(step: Step, text: str) -> bool:
    return not text


@command(
    "note",
    "[TEXT]",
    when=When.CAMPAIGN,
    private=True,
    which=Which.WRITING,
    only_reads=_only_reads,
    prose=True,
    examples=["/note", "/note the mayor has the key", "/note tell 1", "/note remove 1"],
)
def note(step: Step, text: str) -> None:
    assert step.player
    # A solo game's chat counts as a room, but only its player reads it.
    notes = [e for e in reversed(private_history(step, Noted)) if e.actor == step.player.id]
    reader = Reader(text[:100])
    which = step.vocabulary.means(reader.take().key, "tell") and _WHICH.fullmatch(reader.prose())
    if not (text or step.picture(alone=True)):
        _list(step, notes, 0)
    elif which and which[1] == "+":
        _list(step, notes, int(which[2]))
    elif which:
        _tell(step, notes, int(which[2]), by_tag=bool(which[1]))
    elif (number := number_to_remove(step, text)) is not None:
        if not 1 <= number <= len(notes):
            raise Refusal("note.unknown", number=number)
        step.erase(notes[number - 1])
        step.answer(phrase("note.removed", text=notes[number - 1].retold))
    else:
        require_at_most(_LONGEST_NOTE, text)
        if len(notes) >= _MOST_NOTES:
            raise Refusal("note.full", most=_MOST_NOTES)
        report = Report(formatted(step.as_typed(text)), picture=step.picture())
        step.keep(Noted(), report, to=only(step.player))
        step.answer(phrase("note.kept"))


def _list(step: Step, notes: Sequence[Entry], passed: int) -> None:
    numbered = list(enumerate(notes, 1))[passed:]
    rows = [phrase("note.row", number=n, text=each.marked(each.retold)) for n, each in numbered]
    choices = [_to_tell(step, n, each) for n, each in numbered[:_MOST_CHOICES]]
    if numbered[_MOST_CHOICES:]:
        later = f"/note tell +{passed + _MOST_CHOICES}"
        choices.append(Choice(phrase("note.later"), later, step.player, Use.EACH))
    listing = lines(phrase("note.heading"), *rows, phrase("note.how_to_remove"))
    step.answer(listing if rows else phrase("note.none"), choices if _may_tell(step) else ())


def _to_tell(step: Step, number: int, note: Entry) -> Choice:
    """Numbers shift when a note is removed, and a choice must never tell another one."""
    label = phrase("note.tell", number=number, text=note.marked(brief(note.retold, _LONGEST_LABEL)))
    return Choice(label, f"/note tell @{_tag(note)}", step.player, Use.EACH)


def _tag(note: Entry) -> int:
    return crc32(f"{note.step} {note.id}".encode())


def _may_tell(step: Step) -> bool:
    campaign = step.campaign
    return step.is_zm and campaign.phase is not Phase.OVER and not campaign.zombie_master.is_out


def _tell(step: Step, notes: Sequence[Entry], number: int, *, by_tag: bool) -> None:
    if not _may_tell(step):
        raise Refusal("note.only_zm")
    found = (each for n, each in enumerate(notes, 1) if number == (_tag(each) if by_tag else n))
    if not (note := next(found, None)):
        raise Refusal("note.gone" if by_tag else "note.unknown", number=number)
    tell(step, note.result, note.picture)
