"""Shows who is awaited, and reminds them once. A game by post dies when nobody knows."""

from collections.abc import Sequence
from math import inf

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Audience,
    Choice,
    DiaryWritten,
    Event,
    NarratorNamed,
    Phase,
    Player,
    Resumed,
    RiskTaken,
    Said,
    Setting,
    Slot,
    Step,
    Text,
    Use,
    Words,
    duration,
    hookimpl,
    joined,
    lines,
    listed,
    mention,
    phrase,
)
from sd_core.api.model import Timer
from sd_core.api.moves.waits import (
    WAITS,
    Wait,
    await_narration,
    awaited_players,
    end_wait,
    is_in_character,
    is_own_narration,
)
from sd_core.rules.table.players import known_as
from sd_core.text.spans import Span

NUDGE_AFTER = Setting[int | None]("nudge_after", None, "duration", 60, 90 * 86_400, can_be_off=True)
NUDGE = "table.nudge"
_MOST_REMINDERS = 2
"""The nudge, and then the offer to the ZM."""
_A_NIGHT = 11 * 3600
_SAME_LINE = 3600
"""Waits that began within this many seconds share a line of `/status`."""


class Presence(Struct, omit_defaults=True):
    """It is apart from the waits, whose every change redraws the board."""

    acted: dict[int, float] = {}
    """When each player last did anything in a room."""
    told_of_zones: list[int] = []


_PRESENCE = Slot("table.presence", Presence, lasting=True)


@hookimpl
def talk(step: Step, text: Text) -> None:
    if step.player and is_in_character(text, step.vocabulary):
        end_wait(step, step.player.id)


@hookimpl
def react(step: Step, event: Event) -> None:
    campaign = step.campaign
    if isinstance(event, NarratorNamed):
        # With no ZM, the rule that runs the game tells the story and says whom it waits for.
        if campaign.has_zm:
            await_narration(step, campaign.player(event.player))
    elif isinstance(event, RiskTaken | Said | DiaryWritten):
        if event in step.events:
            end_wait(step, campaign.owner(campaign.survivor(event.survivor)).id)
    elif isinstance(event, Resumed):
        for wait in step.slot(WAITS).by_player.values():
            wait.silent_from = step.now
    elif step.player and is_own_narration(step, event):
        end_wait(step, step.player.id)


@hookimpl(trylast=True)
def after(step: Step) -> None:
    """Last, so that every rule has said whom it waits for."""
    campaign, waits = step.campaign, step.slot(WAITS)
    # What someone does in private must not show in when they are nudged.
    if step.player and not (step.private or step.by_rule):
        _note_an_act(step, step.player)
    if not campaign.has_zm and step.player and any(isinstance(e, RiskTaken) for e in step.events):
        # The same player may have the next turn too. That is a new wait.
        waits.by_player.pop(step.player.id, None)
    waits.by_player = {player.id: _wait_for(step, player) for player in awaited_players(step)}
    waits.posts = [each for each in waits.posts if (each or campaign.zm) in waits.by_player]
    waits.narrations = [each for each in waits.narrations if each in waits.posts]
    _set_the_timer(step)


def _note_an_act(step: Step, player: Player) -> None:
    if _patience(step):
        step.slot(_PRESENCE).acted[player.id] = step.now
    is_named_now = NarratorNamed(player.id) in step.events
    if player.id in step.slot(WAITS).narrations and step.events and not is_named_now:
        end_wait(step, player.id)


def _last_act(step: Step, player: Player) -> float:
    return step.slot(_PRESENCE).acted.get(player.id, _wait_for(step, player).since)


def _next_reminder(step: Step, player: Player, patience: int) -> float:
    """Never in the night of whoever gets it. The second one is for the ZM."""
    wait = _wait_for(step, player)
    if wait.reminders >= _MOST_REMINDERS:
        return inf
    due = max(_silent_from(step, player) + patience, step.now)
    if wait.reminders and player.id == step.campaign.zm and step.nudge_audience(player) != TABLE:
        # This one is told to the room and pings nobody, so it must not show the ZM's morning.
        return due
    return step.waking_time(step.campaign.zombie_master if wait.reminders else player, due) or due


def _silent_from(step: Step, player: Player) -> float:
    return max(_last_act(step, player), _wait_for(step, player).silent_from)


def _wait_for(step: Step, player: Player) -> Wait:
    return step.slot(WAITS).by_player.get(player.id) or Wait(step.now, step.now)


def _patience(step: Step) -> int | None:
    """Nobody is chased in a paused game, or in their own solo game."""
    is_on = step.campaign.phase is Phase.PLAYING and not step.campaign.solo
    return step.setting(NUDGE_AFTER) if is_on else None


def _set_the_timer(step: Step) -> None:
    patience = _patience(step) or 0
    awaited = map(step.campaign.player, step.slot(WAITS).by_player if patience else ())
    if (due := min((_next_reminder(step, each, patience) for each in awaited), default=inf)) < inf:
        step.campaign.timers[NUDGE] = Timer(due, patience, lasting=True)
    else:
        step.cancel_timer(NUDGE)


@hookimpl
def deadline(step: Step, timer: str) -> None:
    if timer != NUDGE or not (patience := _patience(step)):
        return
    to_nudge: list[Player] = []
    silent: list[Player] = []
    for player in awaited_players(step):
        wait = _wait_for(step, player)
        if _next_reminder(step, player, patience) > step.now:
            continue
        told_at = step.now
        if wait.reminders:
            silent.append(player)
        elif (audience := step.nudge_audience(player)) == TABLE:
            to_nudge.append(player)
        else:
            step.answer(phrase("awaited.nudge", players=player), to=audience)
            # The ZM's reminder must not show the hour either, so it allows for a whole night.
            told_at = max(_silent_from(step, player) + patience + _A_NIGHT, step.now)
        wait.reminders, wait.silent_from = wait.reminders + 1, told_at
    if to_nudge:
        nudge = phrase("awaited.nudge", players=listed(map(mention, to_nudge)))
        step.answer(joined([nudge, _tell_of_zones(step, to_nudge)], " "), to=TABLE)
    if step.campaign.has_zm:
        _offer_a_way_on(step, silent)


def _tell_of_zones(step: Step, nudged: Sequence[Player]) -> Words:
    told = step.slot(_PRESENCE).told_of_zones
    untold = [p.id for p in nudged if p.id not in told and step.waking_time(p, step.now) is None]
    told += untold
    return phrase("awaited.zones") if untold else ""


def _offer_a_way_on(step: Step, silent: Sequence[Player]) -> None:
    for player in silent:
        time = duration(step.now - _last_act(step, player))
        if player.id == step.campaign.zm:
            step.answer(phrase("awaited.silent_zm", zm=player, time=time), to=TABLE)
        else:
            name, label = known_as(step, player), phrase("awaited.mark_away", player=player)
            step.answer(
                phrase("awaited.silent", player=player, time=time, name=name),
                [Choice(label, "/away", use=Use.EACH, arguments=name)],
                to=Audience(),
            )


@hookimpl
def status_lines(step: Step) -> Words:
    groups: list[tuple[float, list[Player]]] = []
    for player in sorted(awaited_players(step), key=lambda each: _wait_for(step, each).since):
        since = _wait_for(step, player).since
        if not groups or since - groups[-1][0] >= _SAME_LINE:
            groups.append((since, []))
        groups[-1][1].append(player)
    rows = []
    for since, together in groups:
        players = listed(together)
        if step.sender:
            rows.append(phrase("awaited.ago", players=players, time=duration(step.now - since)))
        else:
            # The board stays up for days, so "2h ago" would soon be wrong there.
            when = Span("\N{HOURGLASS WITH FLOWING SAND}", time=int(since))
            rows.append(phrase("awaited.since", players=players, when=when))
    return lines(*rows)


@hookimpl
def campaign_state(step: Step) -> dict[str, list[str]]:
    return {"awaited": sorted(player.name for player in awaited_players(step))}
