"""Shows who is awaited, and reminds them once. A game by post dies when nobody knows."""

from collections.abc import Sequence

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
    Step,
    Text,
    Use,
    Words,
    duration,
    hookimpl,
    lines,
    listed,
    mention,
    phrase,
)
from sd_core.api.model import Timer
from sd_core.api.waits import (
    WAITS,
    Wait,
    await_post,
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
_SAME_LINE = 3600
"""Waits that began within this many seconds share a line of `/status`."""


@hookimpl
def talk(step: Step, text: Text) -> None:
    if step.player and is_in_character(text):
        end_wait(step, step.player.id)


@hookimpl
def react(step: Step, event: Event) -> None:
    campaign = step.campaign
    if isinstance(event, NarratorNamed):
        # With no ZM, the rule that runs the game tells the story and says whom it waits for.
        if campaign.has_zm:
            await_post(step, campaign.player(event.player))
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
    if not campaign.has_zm and step.player and any(isinstance(e, RiskTaken) for e in step.events):
        # The same player may have the next turn too. That is a new wait.
        waits.by_player.pop(step.player.id, None)
    waits.by_player = {player.id: _wait_for(step, player) for player in awaited_players(step)}
    waits.posts = [each for each in waits.posts if (each or campaign.zm) in waits.by_player]
    _set_the_timer(step)


def _wait_for(step: Step, player: Player) -> Wait:
    return step.slot(WAITS).by_player.get(player.id) or Wait(step.now, step.now)


def _patience(step: Step) -> int | None:
    """Nobody is chased in a paused game, or in their own solo game."""
    is_on = step.campaign.phase is Phase.PLAYING and not step.campaign.solo
    return step.setting(NUDGE_AFTER) if is_on else None


def _set_the_timer(step: Step) -> None:
    waits = step.slot(WAITS).by_player.values()
    silences = [wait.silent_from for wait in waits if wait.reminders < _MOST_REMINDERS]
    if silences and (patience := _patience(step)):
        step.campaign.timers[NUDGE] = Timer(min(silences) + patience, patience, lasting=True)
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
        if wait.reminders < _MOST_REMINDERS and wait.silent_from + patience <= step.now:
            (silent if wait.reminders else to_nudge).append(player)
            wait.reminders, wait.silent_from = wait.reminders + 1, step.now
    if to_nudge:
        step.answer(phrase("awaited.nudge", players=listed(map(mention, to_nudge))), to=TABLE)
    if step.campaign.has_zm:
        _offer_a_way_on(step, silent)


def _offer_a_way_on(step: Step, silent: Sequence[Player]) -> None:
    for player in silent:
        time = duration(step.now - _wait_for(step, player).since)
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
