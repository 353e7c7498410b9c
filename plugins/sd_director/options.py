"""Turns a card's approaches into options: who rolls, the exact chance, and terms that can be met.

Nothing here draws at random or changes the game, so options can be worked out at any time.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import structs

from sd_core.api import HELPLESS, Outcome, Refusal, Risk, Search, Survivor, percent
from sd_director import balance
from sd_director.deck.form import ANY, Card, Cost, Finale, Roll, Scene
from sd_director.deck.listed import ListedCard
from sd_director.game import Game
from sd_director.gear import LOUD, carried
from sd_director.spotlight import helpers_of
from sd_director.state import HIDE, HUNT, SHELTER, STAY, Option

MOST_OPTIONS = 4
_MOST_SPENT_IN_FINALE = 3

Extra = Sequence[tuple[str, int]]
"""Supplies and truths that a player adds to a roll."""


def options_for(game: Game, card: ListedCard, star: Survivor) -> list[Option]:
    if game.story.finale:
        return list(finale_options(game, card.body, star))
    if not star.alive:
        return list(_zombie(game, card.body, star))[:MOST_OPTIONS]
    in_attack = card.kind == "attack"
    sure = [*_shelter(game, card.body, star), *_sure(game, card.body, star)]
    risks = [
        _rolled(game, key, card.body.roll[key], actor, star, in_attack=in_attack)
        for key, actor in _rollers(game, card.body, star)[: max(MOST_OPTIONS - len(sure), 1)]
    ]
    rolls = list(with_chances(game, risks))
    if in_attack and len(rolls) > 1 and star.type != HELPLESS:
        costs = (balance.cost_of(game, each.cost, star) for each in card.body.choose.values())
        sure = sure if all(balance.has_a_way_out(game, cost) for cost in costs) else []
    if len(rolls) + len(sure) == 1:
        # Someone Helpless and alone has no roll, and still needs a choice.
        is_feared = any(each.cost.fear for each in sure)
        cost = Cost(clock=1) if is_feared else Cost(fear=True)
        sure.append(Option(key=HIDE, actor=star.id, cost=cost))
    return [*rolls, *sure][:MOST_OPTIONS]


def risk_of(game: Game, option: Option, extra: Extra = ()) -> Risk:
    actor = game.campaign.survivor(option.actor)
    said: list[tuple[str, Survivor | int | None]] = [(word, None) for word in option.modifiers]
    if option.ward:
        said.append(("protect", game.campaign.survivor(option.ward)))
    if game.is_on("forum") and actor.alive and "alone" not in option.modifiers:
        # By post, only the companions who are named give dice.
        said += [("with", each) for each in game.campaign.companions(actor)]
    said += [("supplies", option.spend)] if option.spend else []
    return Risk(actor, (*said, *extra))


def with_chances(game: Game, options: Iterable[Option], extra: Extra = ()) -> Iterator[Option]:
    """Those that can be rolled, each with its exact chance."""
    for _, same_risk in groupby(options, lambda o: (o.actor, o.modifiers, o.ward, o.spend)):
        alike = list(same_risk)
        try:
            pool = game.step.pool(risk_of(game, alike[0], extra))
        except Refusal:
            continue
        if not pool.size:
            continue
        chance = percent(pool.chance(Outcome.SUCCESS, Outcome.FEAR))
        foe, left = pool.contest.opponent, game.campaign.supplies - pool.total_cost
        for option in alike:
            if option.cost.supplies <= left:
                yield structs.replace(option, chance=chance, foe=foe.id if foe else 0)


def with_chance(game: Game, option: Option, extra: Extra) -> Option | None:
    """None if it cannot be rolled."""
    return next(with_chances(game, [option], extra), None)


def _rollers(game: Game, card: Card, star: Survivor) -> list[tuple[str, Survivor]]:
    """Each roll that is worth showing, and who would make it. The first matter most."""
    helpers = helpers_of(game, star)
    helping = [(each.type, each) for each in helpers if each.type != star.type]
    helping = [(key, each) for key, each in helping if key in card.roll]
    if star.type == HELPLESS:
        return [*helping[:1], *((ANY, each) for each in helpers[-1:] if ANY in card.roll)]
    own = [(key, star) for key in (star.type, ANY) if key in card.roll]
    return [*own, *helping[:1]]


def _rolled(
    game: Game, key: str, roll: Roll, actor: Survivor, star: Survivor, *, in_attack: bool
) -> Option:
    gear = [kind for kind in carried(game.step, actor) if in_attack or kind == roll.gear][:1]
    cost = balance.payable(game, balance.cost_of(game, roll.cost, actor))
    alone = ["alone"] if balance.is_alone(game, roll, in_attack=in_attack) else []
    daring = roll.stake in balance.DEADLY and not in_attack
    return Option(
        key=f"roll.{key}",
        actor=actor.id,
        modifiers=(*alone, *([] if cost.gear else gear)),
        ward=star.id if star.type == HELPLESS else 0,
        gain=balance.gain_of(game, roll.gain, actor, daring=daring),
        cost=cost,
        stake=balance.stake_of(game, roll, actor, cost, in_attack=in_attack),
    )


def _sure(game: Game, card: Card, actor: Survivor) -> Iterator[Option]:
    """Gear that the party cannot pay for is not shown, if that leaves a choice."""
    terms = {key: balance.sure_terms(game, each, actor) for key, each in card.choose.items()}
    within_means = {
        key: (gain, cost)
        for key, (gain, cost) in terms.items()
        if not gain.gear or cost.supplies <= game.campaign.supplies
    }
    for key, (gain, cost) in (within_means if len(within_means) > 1 else terms).items():
        gain, cost = balance.net(gain, balance.payable(game, cost))
        yield Option(key=f"choose.{key}", actor=actor.id, gain=gain, cost=cost)


def _shelter(game: Game, card: Card, star: Survivor) -> list[Option]:
    if not (isinstance(card, Scene) and card.place) or game.campaign.sanctuary or game.story.voting:
        return []
    chance = Search(game.step, game.campaign.present(star.group)).chance
    option = Option(key=SHELTER, actor=star.id, chance=percent(chance), stake="clock")
    return [option] if chance else []


def _zombie(game: Game, card: Card, zombie: Survivor) -> Iterator[Option]:
    risks = [
        Option(key=f"roll.{key}", actor=zombie.id, gain=card.roll[key].gain)
        for key in (zombie.type, ANY)
        if key in card.roll
    ]
    yield from with_chances(game, risks)
    campaign = game.campaign
    in_reach = [
        each
        for each in campaign.present()
        if each.player not in (None, zombie.player) or (each.player and campaign.solo)
        if campaign.is_inside(zombie) or not campaign.is_inside(each)
    ]
    if in_reach:
        prey = max(in_reach, key=lambda each: each.fear)
        yield Option(key=HUNT, actor=zombie.id, foe=prey.id)
    for key, approach in card.choose.items():
        yield Option(key=f"choose.{key}", actor=zombie.id, gain=approach.gain)


def finale_options(game: Game, card: Card, star: Survivor) -> Iterator[Option]:
    """Each goes alone. The second way uses supplies, which those who come later may need."""
    helpers = helpers_of(game, star)
    ward, actor = (star.id, helpers[0]) if star.type == HELPLESS and helpers else (0, star)
    modifiers = ("alone", *carried(game.step, actor)[:1])
    own = actor.type if actor.type in card.roll else ANY
    spend = min(game.campaign.supplies, _MOST_SPENT_IN_FINALE)
    terms = Option(key="", actor=actor.id, modifiers=modifiers, ward=ward, stake="life")
    risks = [
        structs.replace(terms, key=f"roll.{key}", spend=spent)
        for key, spent in dict.fromkeys([(own, 0), (ANY, spend)])
    ]
    yield from with_chances(game, risks)
    if isinstance(card, Finale) and helpers and not game.story.covered:
        yield Option(key=STAY, actor=star.id)


def is_loud(option: Option) -> bool:
    return LOUD in option.modifiers
