"""Gains, costs and stakes: how each is said, and what it does."""

from collections.abc import Iterator

from msgspec import structs

from sd_core.api import (
    Survivor,
    Words,
    joined,
    phrase,
    privately,
    try_the_walls,
    within_ranks,
)
from sd_director.balance import supplies_at_stake
from sd_director.deck.form import Cost, Gain
from sd_director.game import Game
from sd_director.gear import carried, carry
from sd_director.state import OpenScene

NOISE_AT_STAKE = 2
_BITE_ODDS = (1, 1)
"""For "maybe a bite": that it is one, and that it is not."""


def gains(gain: Gain) -> Iterator[Words]:
    if gain.supplies:
        yield phrase("director.gain.supplies", count=gain.supplies)
    if gain.gear:
        yield phrase(f"director.gain.{gain.gear}")
    if gain.clock:
        yield phrase("director.gain.clock", count=gain.clock)
    if gain.head_start:
        yield phrase("director.gain.head_start", count=gain.head_start)
    if gain.dice:
        yield phrase("director.gain.dice", count=gain.dice)
    if gain.security:
        yield phrase("director.gain.security", count=gain.security)
    if gain.calm:
        yield phrase("director.gain.calm")
    if gain.cure:
        yield phrase("director.gain.cure")


def costs(cost: Cost) -> Iterator[Words]:
    if cost.supplies:
        yield phrase("director.cost.supplies", count=cost.supplies)
    if cost.gear:
        yield phrase("director.cost.gear")
    if cost.clock:
        yield phrase("director.cost.clock", count=cost.clock)
    if cost.fear:
        yield phrase("director.cost.fear")


def grant(game: Game, scene: OpenScene, gain: Gain, actor: Survivor) -> None:
    campaign = game.campaign
    campaign.supplies = within_ranks(campaign.supplies + gain.supplies)
    campaign.clock = within_ranks(campaign.clock - gain.clock)
    game.story.head_start += gain.head_start
    game.story.dice += gain.dice
    if campaign.sanctuary:
        campaign.sanctuary.security = within_ranks(campaign.sanctuary.security + gain.security)
    if gain.gear:
        carry(game, actor, [*carried(game.step, actor), gain.gear])
    if gain.calm:
        for survivor in campaign.present(actor.group):
            survivor.fear = max(survivor.fear - 1, 1)
    if terms := joined(gains(structs.replace(gain, cure=False)), ", "):
        game.tell(phrase("director.result.gained", terms=terms), aside=True)
    if gain.cure and "bitten" in scene.cast:
        _cure(game, campaign.survivor(int(scene.cast["bitten"])))


def charge(game: Game, cost: Cost, payer: Survivor) -> None:
    campaign = game.campaign
    campaign.supplies = within_ranks(campaign.supplies - cost.supplies)
    campaign.clock = within_ranks(campaign.clock + cost.clock)
    if terms := joined(costs(Cost(supplies=cost.supplies, clock=cost.clock)), ", "):
        game.tell(phrase("director.result.paid", terms=terms), aside=True)
    if cost.gear:
        _lose_gear(game, payer)
    if cost.fear and payer in campaign.present():
        game.step.perform("fear", on=[payer])
    if cost.clock:
        try_the_walls(game.step)


def exact(game: Game, stake: str, victim: Survivor) -> None:
    """Takes what was at stake."""
    campaign = game.campaign
    match stake:
        case "supplies":
            charge(game, Cost(supplies=supplies_at_stake(game)), victim)
        case "gear":
            _lose_gear(game, victim)
        case "clock":
            charge(game, Cost(clock=NOISE_AT_STAKE), victim)
        case "fear":
            game.step.perform("fear", on=[victim])
        case "cut_off":
            victim.group = campaign.new_group()
            game.tell(phrase("director.result.cut_off", name=victim))
        case "sanctuary" if campaign.sanctuary:
            game.step.perform("abandon")
        case "bite" | "maybe_bite" | "wound":
            _bite(game, stake, victim)
        case "life":
            game.step.perform("kill", on=[victim])


def _lose_gear(game: Game, survivor: Survivor) -> None:
    if kinds := carried(game.step, survivor):
        game.tell(phrase(f"director.result.lost_{kinds[0]}", name=survivor))
        carry(game, survivor, kinds[1:])


def _bite(game: Game, stake: str, victim: Survivor) -> None:
    """The table reads the same, and the same draws are made, whether or not the bite is real."""
    game.story.bitten.setdefault(victim.id, game.story.played)
    game.tell(phrase(f"director.result.{stake}", name=victim))
    if stake == "wound" or not game.is_on("infection"):
        game.step.perform("fear", on=[victim])
    elif stake == "bite":
        game.step.perform("infect", on=[victim])
    elif game.step.draw((True, False), _BITE_ODDS) and not game.is_infected(victim):
        game.step.perform("infect", on=[victim], private=True)
    else:
        key = "bitten_again" if game.is_infected(victim) else "scratch"
        owner = game.campaign.owner(victim)
        game.step.answer(phrase(f"director.result.{key}", name=victim), to=privately(owner))


def _cure(game: Game, patient: Survivor) -> None:
    if not patient.alive:
        return
    game.story.bitten.pop(patient.id, None)
    game.story.recalled.pop(f"bitten {patient.id}", None)
    if not (game.campaign.solo and game.is_infected(patient)):
        game.tell(phrase("director.result.treated", name=patient))
    if game.is_on("infection"):
        game.step.perform("cure", on=[patient], private=True)
