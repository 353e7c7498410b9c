"""Whispers between the ZM and one player. They are lasting entries, so `/undo` leaves them."""

from sd_core.api import (
    Ask,
    Choice,
    Entry,
    Player,
    Reader,
    Refusal,
    Report,
    Step,
    Survivor,
    Text,
    Use,
    Words,
    command,
    phrase,
    plain,
    privately,
)
from sd_core.api.acting import take_label
from sd_core.api.commands import Which
from sd_core.api.events import Whispered, only
from sd_core.api.reading import sets_off
from sd_core.api.words import formatted
from sd_core.rules.table.lists import require_at_most
from sd_core.text.spans import excerpt

_LONGEST_WHISPER = 2000


@command(
    "whisper",
    "[NAME:] TEXT",
    private=True,
    which=Which.RUNNING,
    prose=True,
    examples=["/whisper Rex: you know that face", "/whisper I pocket the key"],
)
def whisper(step: Step, text: str) -> None:
    sender = step.player
    assert sender
    if not step.campaign.has_zm:
        raise Refusal("whisper.no_zm")
    recipient, words = _from_the_zm(step, text) if step.is_zm else _to_the_zm(step, sender, text)
    audience = privately(recipient if step.is_zm else sender)
    is_first = all(entry.audience != audience for entry in step.history(Whispered))
    report = Report(words, next=phrase("whisper.opens") if is_first else "")
    step.emit(Whispered(), report, to=audience, lasting=True)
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


def hand_over_missed(step: Step) -> None:
    """Shows the sender, once, the whispers that could not be delivered to them."""
    missed = [entry for entry in step.history(Whispered) if entry.event(Whispered).missed]
    for entry in reversed(missed):
        if step.player and entry.event(Whispered).missed == step.player.id and entry.words:
            step.answer(entry.retold)
            step.rewrite(entry, Whispered(), Report(*entry.words))


def without_recipient(step: Step, entry: Entry, text: Text) -> Text:
    """The words of an edited `/whisper`. An edit does not change whom it was for."""
    whole = plain(text).rstrip()
    reader = Reader(whole)
    if not (step.is_zm and (named := _take_name(step, reader))):
        return text
    if not (sets_off(reader.peek()) or privately(step.campaign.owner(named)) == entry.audience):
        return text
    return excerpt(text, len(whole) - len(reader.prose()))


def _to_the_zm(step: Step, sender: Player, text: str) -> tuple[Player, Words]:
    text = text if step.acting else take_label(step, text)
    campaign, reader = step.campaign, Reader(text)
    if not text:
        raise Ask(phrase("whisper.what"), completes="/whisper")
    if (named := _take_name(step, reader)) and ":" in reader.peek().gap and not step.owns(named):
        raise Refusal("whisper.only_to_zm", name=named)
    voice = step.active() if sender.active else sender
    words = phrase("whisper.to_zm", name=voice, text=_as_whispered(step, text))
    if campaign.zombie_master.is_out:
        raise Refusal("players.chair_is_empty")
    return campaign.zombie_master, words


def _from_the_zm(step: Step, text: str) -> tuple[Player, Words]:
    survivor, text = _recipient_and_text(step, text)
    recipient = step.campaign.owner(survivor)
    if recipient is step.player:
        raise Refusal("whisper.your_own", name=survivor)
    if recipient.is_out:
        raise Refusal(
            "players.is_kicked" if recipient.kicked else "players.is_gone", player=recipient
        )
    if not text:
        raise Ask(phrase("whisper.what"), completes=f"/whisper {survivor.name}:")
    return recipient, phrase("whisper.from_zm", name=survivor, text=_as_whispered(step, text))


def _recipient_and_text(step: Step, text: str) -> tuple[Survivor, str]:
    """In a reply to a whisper, a name needs its colon, or `Rex lies` would go to Rex."""
    reader = Reader(text)
    if answered := _answered(step):
        names = step.names.take_list(reader) if _take_name(step, Reader(text)) else []
        if not (names and sets_off(reader.peek())):
            return answered, text
    elif len(names := step.names.take_list(reader)) == 1:
        return names[0], reader.prose()
    elif reader and not names and ":" not in text:
        raise Refusal("whisper.how_for_zm")
    others = (s for s in step.campaign.survivors if s.in_play and not step.owns(s))
    return step.survivor(text, "/whisper", others)


def _answered(step: Step) -> Survivor | None:
    """The survivor of the player whose whisper the ZM replies to."""
    campaign = step.campaign
    for entry in step.entries_from(step.replied.source) if step.replied else ():
        if entry.kind == Whispered.__name__:
            active = campaign.player(entry.audience.players[0]).active
            return campaign.survivor(active) if active else None
    return None


def _take_name(step: Step, reader: Reader) -> Survivor | None:
    """A first word that fits several survivors is taken for prose."""
    try:
        return step.names.take(reader)
    except Refusal:
        return None


def _as_whispered(step: Step, text: str) -> Words:
    require_at_most(_LONGEST_WHISPER, text)
    return formatted(step.as_typed(text))
