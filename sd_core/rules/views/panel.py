"""Offers the next likely moves as choices, so that nobody has to learn a command."""

from collections.abc import Iterator

from msgspec.structs import replace

from sd_core.api import (
    AttackBegan,
    AttackEnded,
    Campaign,
    Choice,
    Died,
    Event,
    FearChecked,
    Joined,
    Phase,
    RiskTaken,
    SessionBegan,
    ShelterSought,
    Step,
    Survivor,
    Ticked,
    Use,
    When,
    Who,
    command,
    hookimpl,
    phrase,
)
from sd_core.api.events import CampaignStarted
from sd_core.api.model import MAIN_GROUP
from sd_core.api.moves.survival import begin_choice
from sd_core.rules.survivors.joining import type_choices
from sd_core.rules.time.sessions import BEFORE_A_SESSION

_PLAY_GOES_ON = (
    SessionBegan,
    RiskTaken,
    ShelterSought,
    Ticked,
    AttackBegan,
    AttackEnded,
    Joined,
    Died,
    FearChecked,
)
_RISK = Choice(phrase("panel.risk"), "/risk", use=Use.EACH, routine=True)
_MORE = Choice(phrase("panel.panel"), "/panel", use=Use.EACH, routine=True)
_JOIN = Choice(phrase("panel.join"), "/join", use=Use.EACH)
_OWN_SURVIVOR = Choice(phrase("panel.own_survivor"), "/join", use=Use.EACH)


@command("panel", who=Who.ANYONE, when=When.CAMPAIGN, aliases=["menu"])
def show_panel(step: Step, text: str) -> None:
    choices = [choice for each in step.rules.hook.panel(step=step) for choice in each]
    step.answer(phrase("panel.zm" if step.is_zm else "panel.player"), choices)


def next_moves(step: Step) -> list[Choice]:
    campaign = step.campaign
    if campaign.in_session:
        # With no ZM, the rule that runs the game offers the next moves.
        return [_RISK, _MORE] if campaign.has_zm else []
    if campaign.phase is Phase.OVER:
        return [_MORE]
    return [
        replace(each, topic=BEFORE_A_SESSION) for each in (_JOIN, begin_choice(campaign, Use.EACH))
    ]


@hookimpl
def offers(step: Step, event: Event) -> list[Choice] | None:
    if isinstance(event, CampaignStarted):
        return [_OWN_SURVIVOR] if step.campaign.solo else type_choices(step)
    return next_moves(step) if isinstance(event, _PLAY_GOES_ON) else None


@hookimpl(tryfirst=True)
def panel(step: Step) -> Iterator[Choice]:
    if step.campaign.phase is Phase.OVER:
        names = ["story", "stats", "status"]
    else:
        names = list(_zm_moves(step) if step.is_zm else _player_moves(step))
        names += _host_moves(step.campaign) if step.is_host else []
        if step.private and step.player:
            names = [*_private_moves(step), *names, "lines"]
    for name in names:
        label = "start" if name == "begin" and step.is_host else name
        yield Choice(phrase(f"panel.{label}"), f"/{name}", step.player, Use.EACH)


def _private_moves(step: Step) -> Iterator[str]:
    """`/x` is offered only in private, because a room can see who takes a choice."""
    if step.campaign.in_session:
        yield "x"
    if step.campaign.has_zm:
        yield "whisper"
    yield "note"


def _host_moves(campaign: Campaign) -> list[str]:
    return ["end", "undo"] if campaign.in_session else ["begin", "rules", "finish"]


def _zm_moves(step: Step) -> Iterator[str]:
    campaign = step.campaign
    if not campaign.in_session:
        yield from ("begin", "npc", "rules", "set", "narrate", "status", "undo", "finish")
        return
    if campaign.clock and not campaign.attack:
        yield "attack"
    if campaign.attack or campaign.complication or step.rules.hook.threats(step=step):
        yield "clear"
    if campaign.clock:
        yield "twist"
    yield from ("fear", "kill", "narrate", "tick", "npc", "fix", "undo", "status")
    yield from ("resume" if campaign.phase is Phase.PAUSED else "pause", "end")


def _player_moves(step: Step) -> Iterator[str]:
    campaign, player = step.campaign, step.player
    own = [s for s in campaign.survivors_of(player) if s.in_play] if player else []
    if not any(survivor.alive for survivor in own):
        yield "join"
    if player and own:
        if player.away:
            yield "back"
        yield from _survivor_moves(campaign, step.active())
        if len(own) > 1:
            yield "as"
        yield from ("say", "diary", "sheet")
        if not player.away:
            yield "away"
    yield from ("status", "recap")


def _survivor_moves(campaign: Campaign, survivor: Survivor) -> Iterator[str]:
    if campaign.in_session and not campaign.is_away(survivor):
        yield "risk"
        if survivor.alive and not campaign.sanctuary and campaign.has_zm:
            yield "shelter"
    if survivor.alive and (campaign.has_zm or survivor.group != MAIN_GROUP):
        yield "split" if survivor.group == MAIN_GROUP else "regroup"
