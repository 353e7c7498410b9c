"""`/away` and `/back`. Someone who says for how long comes back by themselves."""

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Choice,
    Phase,
    Player,
    Reader,
    Refusal,
    Slot,
    Step,
    command,
    duration,
    hookimpl,
    phrase,
)
from sd_core.rules.table.players import player_named

RETURN = "table.return"
_SHORTEST, _LONGEST = 60, 366 * 86_400


class Absences(Struct, omit_defaults=True):
    until: dict[int, float] = {}
    """By player."""


_ABSENCES = Slot("table.absences", Absences)


@command("away", "[PLAYER] [TIME]", examples=["/away", "/away 3d", "/away @bob"])
def away(step: Step, text: str) -> None:
    name, seconds = _name_and_time(step, text)
    if seconds is not None and not _SHORTEST <= seconds <= _LONGEST:
        raise Refusal("players.away_too_long", least=duration(_SHORTEST), most=duration(_LONGEST))
    try:
        player = _whom(step, name)
    except Refusal as refusal:
        if refusal.words.key != "players.unknown":
            raise
        myself = Choice(phrase("players.away_myself"), "/away", step.player)
        raise Refusal("players.away_unreadable", typed=text[:60]).offering(myself) from None
    had_a_time = _set_return(step, player, seconds)
    if seconds:
        words = phrase("players.away_for", player=player, time=duration(seconds))
    else:
        words = phrase("players.away", player=player)
    if player.away and not (seconds or had_a_time):
        step.answer(words)
        return
    player.away = True
    come_back = Choice(phrase("panel.back"), "/back", player)
    step.announce(words, to=TABLE, aside=True, choices=[come_back])


@command("back", "[PLAYER]", examples=["/back", "/back @bob"])
def back(step: Step, text: str) -> None:
    player = _whom(step, text)
    if player.gone:
        raise Refusal("players.is_gone", player=player)
    if player.away:
        _bring_back(step, player)
    else:
        step.answer(phrase("players.back", player=player))


@hookimpl
def deadline(step: Step, timer: str) -> None:
    if timer != RETURN:
        return
    for number, until in list(step.slot(_ABSENCES).until.items()):
        player = step.campaign.player(number)
        if until > step.now:
            continue
        if player.away and not player.is_out and step.campaign.phase is not Phase.OVER:
            _bring_back(step, player)
        else:
            _set_return(step, player, None)
    _set_the_timer(step)


def _bring_back(step: Step, player: Player) -> None:
    player.away = False
    _set_return(step, player, None)
    step.announce(phrase("players.back", player=player), to=TABLE, aside=True)


def _set_return(step: Step, player: Player, seconds: int | None) -> bool:
    """Returns whether they had a time to come back at."""
    until = step.slot(_ABSENCES).until
    had_one = until.pop(player.id, None) is not None
    if seconds:
        until[player.id] = step.now + seconds
    if seconds or had_one:
        _set_the_timer(step)
    return had_one


def _set_the_timer(step: Step) -> None:
    if until := step.slot(_ABSENCES).until:
        step.set_timer(RETURN, min(until.values()) - step.now)
    else:
        step.cancel_timer(RETURN)


def _name_and_time(step: Step, text: str) -> tuple[str, int | None]:
    """Reads `[PLAYER] [for] [TIME]`."""
    words = Reader(text[:200]).words
    for before, word in zip([None, *words], words, strict=False):
        if (seconds := step.vocabulary.duration(text[word.start :])) is not None:
            first = before if before and step.vocabulary.means(before.key, "for") else word
            return text[: first.start].rstrip(" ,:"), seconds
    return text, None


def _whom(step: Step, text: str) -> Player:
    player = player_named(step, text) if Reader(text) else step.player
    assert player
    if player is not step.player and not step.is_zm:
        if not step.campaign.has_zm:
            raise Refusal("players.away_only_self", player=player)
        raise Refusal("players.away_not_yours")
    return player
