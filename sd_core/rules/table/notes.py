"""Private notes. They are lasting entries of the history, so `/undo` leaves them."""

from sd_core.api import (
    Entry,
    Refusal,
    Report,
    Step,
    When,
    command,
    lines,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.api.events import Noted, only
from sd_core.api.words import formatted
from sd_core.rules.table.lists import number_to_remove, require_at_most

_MOST_NOTES, _LONGEST_NOTE = 50, 1000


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
    examples=["/note", "/note the mayor has the key", "/note remove 1"],
)
def note(step: Step, text: str) -> None:
    assert step.player
    notes = _own_notes(step)[::-1]
    if not text:
        rows = [phrase("note.row", number=n, text=e.retold) for n, e in enumerate(notes, 1)]
        listing = lines(phrase("note.heading"), *rows, phrase("note.how_to_remove"))
        step.answer(listing if notes else phrase("note.none"))
    elif (number := number_to_remove(step, text)) is not None:
        if not 1 <= number <= len(notes):
            raise Refusal("note.unknown", number=number)
        step.erase(notes[number - 1])
        step.answer(phrase("note.removed", text=notes[number - 1].retold))
    else:
        require_at_most(_LONGEST_NOTE, text)
        if len(notes) >= _MOST_NOTES:
            raise Refusal("note.full", most=_MOST_NOTES)
        step.keep(Noted(), Report(formatted(step.as_typed(text))), to=only(step.player))
        step.answer(phrase("note.kept"))


def _own_notes(step: Step) -> list[Entry]:
    """A solo game's chat counts as a room, but only its player reads it."""
    was_private, step.private = step.private, True
    notes = [
        entry for entry in step.history(Noted) if step.player and entry.actor == step.player.id
    ]
    step.private = was_private
    return notes
