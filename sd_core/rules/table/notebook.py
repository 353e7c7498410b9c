"""Notes and whispers. They are lasting entries of the history, so `/undo` leaves them."""

from sd_core.api import (
    Ask,
    Choice,
    Entry,
    Player,
    Refusal,
    Report,
    Step,
    Use,
    When,
    Words,
    command,
    lines,
    phrase,
    privately,
)
from sd_core.api.events import Noted, Whispered, only
from sd_core.api.words import formatted
from sd_core.rules.table.lists import number_to_remove, require_at_most

_MOST_NOTES, _LONGEST_NOTE, _LONGEST_WHISPER = 50, 1000, 2000


@command(
    "note",
    "[TEXT]",
    when=When.CAMPAIGN,
    private=True,
    prose=True,
    examples=["/note", "/note the mayor has the key", "/note remove 1"],
)
def note(step: Step, text: str) -> None:
    assert step.player
    notes = _own_notes(step, step.player)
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


def _own_notes(step: Step, writer: Player) -> list[Entry]:
    """Oldest first. A solo game's chat counts as a room, but only its player reads it."""
    was_private, step.private = step.private, True
    notes = [entry for entry in step.history(Noted) if entry.audience == only(writer)]
    step.private = was_private
    return notes[::-1]


@command(
    "whisper",
    "[NAME:] TEXT",
    private=True,
    asks_which=True,
    prose=True,
    examples=["/whisper Rex: you know that face", "/whisper I pocket the key"],
)
def whisper(step: Step, text: str) -> None:
    campaign, sender = step.campaign, step.player
    assert sender
    if not campaign.has_zm:
        raise Refusal("whisper.no_zm")
    if step.is_zm:
        recipient, words = _from_the_zm(step, text)
    else:
        if not text:
            raise Ask(phrase("whisper.what"), completes="/whisper")
        voice = campaign.survivor(sender.active) if sender.active else sender
        recipient = campaign.zombie_master
        words = phrase("whisper.to_zm", name=voice, text=_as_whispered(step, text))
    audience = privately(recipient if step.is_zm else sender)
    step.emit(Whispered(), Report(words, next=phrase("whisper.opens")), to=audience, lasting=True)
    if step.is_zm or sender.active:
        answer = Choice(
            phrase("whisper.answer"),
            "/whisper",
            recipient,
            Use.EACH,
            arguments="" if step.is_zm else step.active(),
            routine=True,
        )
        step.answer("", [answer], to=only(recipient))


def _from_the_zm(step: Step, text: str) -> tuple[Player, Words]:
    campaign = step.campaign
    others = (s for s in campaign.survivors if s.in_play and not step.owns(s))
    survivor, text = step.survivor(text, "/whisper", others)
    recipient = campaign.owner(survivor)
    if recipient is step.player:
        raise Refusal("whisper.your_own", name=survivor)
    if recipient.kicked:
        raise Refusal("players.is_kicked", player=recipient)
    if not text:
        raise Ask(phrase("whisper.what"), completes=f"/whisper {survivor.name}:")
    return recipient, phrase("whisper.from_zm", name=survivor, text=_as_whispered(step, text))


def _as_whispered(step: Step, text: str) -> Words:
    require_at_most(_LONGEST_WHISPER, text)
    return formatted(step.as_typed(text))
