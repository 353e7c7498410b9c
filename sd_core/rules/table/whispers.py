"""Whispers between the ZM and players. They are lasting entries, so `/undo` leaves them."""

from collections.abc import Iterable
from itertools import islice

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
    listed,
    phrase,
    plain,
    privately,
)
from sd_core.api.commands import Which
from sd_core.api.events import Whispered, only
from sd_core.api.reading.acting import take_label
from sd_core.api.reading.reader import sets_off
from sd_core.api.words import formatted
from sd_core.rules.table.groups import take_group
from sd_core.rules.table.lists import require_at_most
from sd_core.text.spans import excerpt

_LONGEST_WHISPER = 2000
_REMEMBERED = 100
"""After so many whispers, people are told again that the book will open theirs."""


@command(
    "whisper",
    "[NAMES:] TEXT",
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
    recipients, words = _from_the_zm(step, text) if step.is_zm else _to_the_zm(step, sender, text)
    audience = privately(*recipients) if step.is_zm else privately(sender)
    is_first = all(e.audience != audience for e in islice(step.history(Whispered), _REMEMBERED))
    report = Report(words, next=phrase("whisper.opens") if is_first else "", picture=step.picture())
    step.emit(Whispered(), report, to=audience, lasting=True)
    for recipient in recipients if step.is_zm or sender.active else ():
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
    for entry in reversed([each for each in step.history(Whispered) if each.fields.get("missed")]):
        missed = set(entry.event(Whispered).missed)
        if step.player and step.player.id in missed and entry.words:
            step.answer(entry.retold, picture=entry.picture)
            step.rewrite(entry, Whispered(tuple(missed - {step.player.id})), Report(*entry.words))


def without_recipient(step: Step, entry: Entry, text: Text) -> Text:
    """The words of an edited `/whisper`. An edit does not change whom it was for."""
    whole = plain(text).rstrip()
    reader = Reader(whole)
    if not step.is_zm:
        return text
    named = _take_group(step, reader)
    if not named and _take_name(step, Reader(whole)):
        named = step.names.take_list(reader)
    is_same = privately(*_owners(step, named)) == entry.audience
    if not (named and (sets_off(reader.peek()) or is_same)):
        return text
    return excerpt(text, len(whole) - len(reader.prose()))


def _to_the_zm(step: Step, sender: Player, text: str) -> tuple[list[Player], Words]:
    text = text if step.acting else take_label(step, text)
    campaign, reader = step.campaign, Reader(text)
    if not (text or step.picture(alone=True)):
        raise Ask(phrase("whisper.what"), completes="/whisper")
    if (named := _take_name(step, reader)) and ":" in reader.peek().gap and not step.owns(named):
        raise Refusal("whisper.only_to_zm", name=named)
    voice = step.active() if sender.active else sender
    words = phrase("whisper.to_zm", name=voice, text=_as_whispered(step, text))
    if campaign.zombie_master.is_out:
        raise Refusal("players.chair_is_empty")
    return [campaign.zombie_master], words


def _from_the_zm(step: Step, text: str) -> tuple[list[Player], Words]:
    campaign = step.campaign
    survivors, text = _recipients_and_text(step, text)
    for survivor in survivors:
        if (player := campaign.owner(survivor)) is step.player:
            raise Refusal("whisper.your_own", name=survivor)
        if player.is_out:
            key = "players.is_kicked" if player.kicked else "players.is_gone"
            raise Refusal(key, player=player)
    if not (text or step.picture(alone=True)):
        names = ", ".join(each.name for each in survivors)
        raise Ask(phrase("whisper.what"), completes=f"/whisper {names}:")
    words = phrase("whisper.from_zm", name=listed(survivors), text=_as_whispered(step, text))
    return _owners(step, survivors), words


def _owners(step: Step, survivors: Iterable[Survivor]) -> list[Player]:
    ids = {step.campaign.owner(each).id for each in survivors}
    return [player for player in step.campaign.players if player.id in ids]


def _recipients_and_text(step: Step, text: str) -> tuple[list[Survivor], str]:
    """In a reply to a whisper, a name needs its colon, or `Rex lies` would go to Rex."""
    reader = Reader(text)
    if group := _take_group(step, reader):
        return group, reader.prose()
    if answered := _answered(step):
        names = step.names.take_list(reader) if _take_name(step, Reader(text)) else []
        if not (names and sets_off(reader.peek())):
            return answered, text
    elif len(names := step.names.take_list(reader)) == 1 and not _has_more_names(reader):
        return names, reader.prose()
    elif reader and not names and ":" not in text:
        raise Refusal("whisper.how_for_zm")
    # Several names need their colon too: in `Rex, June is lying`, June must not hear it.
    if (found := step.survivors(text))[0]:
        return found
    others = (s for s in step.campaign.survivors if s.in_play and not step.owns(s))
    survivor, text = step.survivor(text, "/whisper", others)
    return [survivor], text


def _has_more_names(reader: Reader) -> bool:
    """As in `Rex, Jnue: run`, whose second name is mistyped."""
    return reader.peek().gap == "," and ":" in reader.peek(1).gap


def _take_group(step: Step, reader: Reader) -> list[Survivor]:
    """Those of its members who can be told. A group's name counts only before a colon."""
    group = take_group(step, reader)
    if not group or (reader and not sets_off(reader.peek())):
        reader.at = 0
        return []
    return [s for s in group if not (step.owns(s) or step.campaign.owner(s).is_out)] or group


def _answered(step: Step) -> list[Survivor]:
    """The survivors of the players to whose whisper the ZM replies."""
    for entry in step.entries_from(step.replied.source) if step.replied else ():
        if entry.kind == Whispered.__name__:
            return whisperers(step, entry)
    return []


def whisperers(step: Step, whisper: Entry) -> list[Survivor]:
    """The survivors of the players who shared it with the ZM."""
    playing = (step.campaign.player(each).active for each in whisper.audience.players)
    return [step.campaign.survivor(each) for each in playing if each]


def _take_name(step: Step, reader: Reader) -> Survivor | None:
    """A first word that fits several survivors is taken for prose."""
    try:
        return step.names.take(reader)
    except Refusal:
        return None


def _as_whispered(step: Step, text: str) -> Words:
    require_at_most(_LONGEST_WHISPER, text)
    return formatted(step.as_typed(text))
