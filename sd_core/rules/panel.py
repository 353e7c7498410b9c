"""The choices that lead a table on, so that nobody has to learn a command."""

from collections.abc import Iterator

from sd_core.api import (
    AttackBegan,
    AttackEnded,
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
from sd_core.rules.joining import type_choices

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


@command("panel", who=Who.ANYONE, when=When.CAMPAIGN, aliases=["menu"])
def show_panel(step: Step, text: str) -> None:
    choices = [choice for each in step.rules.hook.panel(step=step) for choice in each]
    step.answer(phrase("panel.zm" if step.is_zm else "panel.player"), choices)


def next_moves(step: Step) -> list[Choice]:
    more = Choice(phrase("panel.panel"), "/panel", use=Use.EACH)
    if step.campaign.in_session:
        return [Choice(phrase("panel.risk"), "/risk", use=Use.EACH), more]
    if step.campaign.phase is Phase.OVER:
        return [more]
    return [Choice(phrase(f"panel.{name}"), f"/{name}", use=Use.EACH) for name in ("join", "begin")]


@hookimpl
def offers(step: Step, event: Event) -> list[Choice] | None:
    if isinstance(event, CampaignStarted):
        return type_choices(step)
    return next_moves(step) if isinstance(event, _PLAY_GOES_ON) else None


@hookimpl(tryfirst=True)
def panel(step: Step) -> Iterator[Choice]:
    if step.campaign.phase is Phase.OVER:
        names = ["story", "stats", "status"]
    else:
        names = list(_zm_moves(step) if step.is_zm else _player_moves(step))
    for name in names:
        yield Choice(phrase(f"panel.{name}"), f"/{name}", step.player, Use.EACH)


def _zm_moves(step: Step) -> Iterator[str]:
    campaign = step.campaign
    if not campaign.in_session:
        yield from ("begin", "npc", "rules", "set", "narrate", "status", "undo", "finish")
        return
    intruders = campaign.sanctuary and campaign.sanctuary.intruders
    yield from ["attack"] * (campaign.clock > 0 and not campaign.attack)
    yield from ["clear"] * bool(campaign.attack or campaign.complication or intruders)
    yield from ["twist"] * (campaign.clock > 0)
    yield from ("fear", "kill", "narrate", "tick", "npc", "fix", "undo", "status")
    yield from ("resume" if campaign.phase is Phase.PAUSED else "pause", "end")


def _player_moves(step: Step) -> Iterator[str]:
    campaign, player = step.campaign, step.player
    own = [s for s in campaign.survivors_of(player) if s.in_play] if player else []
    if not any(survivor.alive for survivor in own):
        yield "join"
    if player and own:
        survivor = step.active()
        may_act = campaign.in_session and not campaign.is_away(survivor)
        yield from ["back"] * player.away
        yield from ["risk"] * may_act
        if survivor.alive:
            yield from ["shelter"] * (may_act and not campaign.sanctuary)
            yield "split" if survivor.group == MAIN_GROUP else "regroup"
        yield from ["as"] * (len(own) > 1)
        yield from ("say", "diary", "sheet")
        yield from ["away"] * (not player.away)
    yield from ("status", "recap")
