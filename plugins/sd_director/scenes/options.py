"""Which of a card's approaches this survivor is offered, on terms that can be met.

Nothing here draws at random or changes the game, so options can be worked out at any time.
"""

from collections.abc import Iterable, Iterator

from sd_core.api import HELPLESS, Effect, Price, Search, Survivor, percent
from sd_director.deck.form import ANY, Finale, Roll, Scene
from sd_director.deck.listed import Effects, ListedCard, Rules
from sd_director.game.game import Game
from sd_director.game.spotlight import helpers_of
from sd_director.game.state import OpenScene
from sd_director.scenes import balance
from sd_director.scenes.option import HIDE, HUNT, LEND, SHELTER, STAY, Option, with_chances
from sd_director.terms import changes, gains, harms
from sd_director.terms.effects import amount, fit, merged

_MOST_OPTIONS = 4
_MOST_SPENT_IN_FINALE = 3
_PRICE_OF_GEAR = 2


def options_of(game: Game, scene: OpenScene) -> list[Option]:
    if scene.asks:
        return []
    return options_for(game, game.card(scene), game.star(scene), searched=scene.searched)


def options_for(
    game: Game, card: ListedCard, star: Survivor, *, searched: bool = False
) -> list[Option]:
    if game.story.finale:
        return list(_finale(game, card, star))
    if not star.alive:
        return list(_zombie(game, card, star))[:_MOST_OPTIONS]
    sure = [*(() if searched else _shelter(game, card, star)), *_sure(game, card, star)]
    risks = (_rolled(game, card, key, actor, star) for key, actor in _rollers(game, card, star))
    rolls = list(with_chances(game, risks))[: max(_MOST_OPTIONS - len(sure), 1)]
    if card.kind == "attack" and len(rolls) > 1 and star.type != HELPLESS:
        sure = [each for each in sure if balance.has_a_way_out(game, card.parts[each.key], star)]
    if len(rolls) + len(sure) < 2:
        # Someone Helpless and alone has no roll, and still needs a choice.
        cost = (
            harms.Noise(1)
            if any(amount(each.cost, harms.Fright) for each in sure)
            else harms.Fright()
        )
        change = _changes(game, card, Rules(), star)
        sure.append(Option(key=HIDE, actor=star.id, cost=(cost,), change=change))
    return [*rolls, *sure][:_MOST_OPTIONS]


def aims_for(game: Game, card: ListedCard, star: Survivor, actor: Survivor) -> list[Option]:
    """What a plan of this survivor's could be after: the scene's aims, and getting away."""
    shown = [each for each in options_for(game, card, star) if each.is_risk]
    if game.story.finale or not star.alive:
        return [each for each in shown if each.actor == actor.id]
    keys = dict.fromkeys(each.key.removeprefix("roll.") for each in shown)
    aims = [_rolled(game, card, key, actor, star, own_way=True) for key in (*keys, "")]
    return list(with_chances(game, aims))


def die_to_lend(game: Game, scene: OpenScene) -> Option | None:
    """Once in the finale, the player who waits longest may give a die to whoever rolls."""
    if not game.story.finale or game.story.lent or scene.asks:
        return None
    star = game.star(scene)
    if not (waiting := [each for each in helpers_of(game, star) if each.player != star.player]):
        return None
    return Option(key=LEND, actor=waiting[-1].id, gain=(gains.Dice(),), cost=(harms.Burden(),))


def _is_open(game: Game, rules: Rules, actor: Survivor) -> bool:
    now = game.here(actor)
    prices = (each for each in rules.cost if isinstance(each, Price))
    return rules.condition.holds(now) and all(each.fits(now) for each in prices)


def _rollers(game: Game, card: ListedCard, star: Survivor) -> list[tuple[str, Survivor]]:
    """Each roll that is worth showing, and who would make it. The first matter most."""
    rolls, helpers = card.body.roll, helpers_of(game, star)

    def among(pairs: Iterable[tuple[str, Survivor]]) -> list[tuple[str, Survivor]]:
        known = ((key, each) for key, each in pairs if key in rolls)
        return [(k, each) for k, each in known if _is_open(game, card.parts[f"roll.{k}"], each)]

    helping = among((each.type, each) for each in helpers if each.type != star.type)[:1]
    if star.type == HELPLESS:
        return [*helping, *among((ANY, each) for each in helpers[-1:])]
    own = [*among((key, star) for key in (star.type, ANY)), *helping]
    off_type = among((key, star) for key in rolls if key not in (star.type, ANY))
    return own + (off_type[:1] if len(own) < 2 else [])


def _rolled(
    game: Game,
    card: ListedCard,
    key: str,
    actor: Survivor,
    star: Survivor,
    *,
    own_way: bool = False,
) -> Option:
    """With no key, it is a roll for getting away. Doing it one's `own_way` is never off-type."""
    in_attack, now = card.kind == "attack", game.here(actor)
    roll = card.body.roll.get(key) or Roll(do="", stake="bite" if in_attack else "clock")
    rules = card.parts.get(f"roll.{key}", Rules())
    gain, cost = fit(now, rules.gain), balance.payable(game, fit(now, rules.cost))
    if roll.stake in balance.DEADLY and not in_attack and amount(gain, gains.Supplies):
        gain = merged([*gain, gains.Supplies(1)])
    gear = [kind for kind in game.carried(actor) if in_attack or kind == roll.gear]
    said = [
        *["alone"] * balance.is_alone(game, roll, in_attack=in_attack),
        *["off-type"] * (not own_way and key not in (actor.type, ANY)),
        *([] if amount(cost, harms.LoseGear) else gear[:1]),
    ]
    return Option(
        key=f"roll.{key}",
        actor=actor.id,
        said=(*((word, 0) for word in said), *[("supplies", roll.spend)] * bool(roll.spend)),
        dice=roll.dice,
        ward=star.id if star.type == HELPLESS and actor is not star else 0,
        gain=gain,
        cost=cost,
        change=_changes(game, card, rules, actor),
        otherwise=_changes(game, card, Rules(), actor),
        stake=balance.stake_of(game, roll, actor, cost, in_attack=in_attack),
    )


def _changes(game: Game, card: ListedCard, rules: Rules, actor: Survivor) -> Effects:
    """An approach's own, and those of the card's `otherwise` that it does not overrule."""

    def subject(effect: Effect) -> object:
        if isinstance(effect, changes.Becomes):
            return effect.person
        return (
            type(effect) if isinstance(effect, changes.StrangerIs) else getattr(effect, "number", 0)
        )

    own = {subject(each) for each in rules.change} - {0}
    usual = (each for each in card.rules.change if subject(each) not in own)
    return fit(game.here(actor), [*rules.change, *usual])


def _sure(game: Game, card: ListedCard, actor: Survivor) -> list[Option]:
    """What an earlier choice has opened comes first. Gear with no roll always has its price."""
    options, now = [], game.here(actor)
    keys = [key for key in card.parts if key.startswith("choose.")]
    for key in sorted(keys, key=lambda key: not card.parts[key].condition.clauses):
        if not _is_open(game, rules := card.parts[key], actor):
            continue
        gain, cost = fit(now, rules.gain), fit(now, rules.cost)
        if amount(gain, gains.Gear) and not rules.condition.clauses:
            cost = merged([*cost, harms.Pay(max(_PRICE_OF_GEAR - amount(cost, harms.Pay), 0))])
            if amount(cost, harms.Pay) > game.campaign.supplies and len(keys) > 2:
                continue
        gain, cost = balance.net(gain, balance.payable(game, cost))
        change = _changes(game, card, rules, actor)
        options.append(Option(key=key, actor=actor.id, gain=gain, cost=cost, change=change))
    return options


def _shelter(game: Game, card: ListedCard, star: Survivor) -> list[Option]:
    body = card.body
    if not (isinstance(body, Scene) and body.place) or game.campaign.sanctuary or game.story.voting:
        return []
    chance = Search(game.step, game.campaign.present(star.group)).chance
    option = Option(key=SHELTER, actor=star.id, chance=percent(chance), stake=harms.Noise(1))
    return [option] if chance and card.kind != "attack" else []


def _zombie(game: Game, card: ListedCard, zombie: Survivor) -> Iterator[Option]:
    def option(key: str) -> Option:
        rules, now = card.parts[key], game.here(zombie)
        gain, change = fit(now, rules.gain), fit(now, rules.change)
        harm = balance.payable(game, rules.harm)
        return Option(key=key, actor=zombie.id, gain=gain, harm=harm, change=change)

    rolls = (option(f"roll.{key}") for key in (zombie.type, ANY) if key in card.body.roll)
    yield from with_chances(game, rolls)
    campaign = game.campaign
    in_reach = [
        each
        for each in campaign.present()
        if each.player not in (None, zombie.player) or (each.player and campaign.solo)
        if campaign.is_inside(zombie) or not campaign.is_inside(each)
    ]
    if in_reach:
        yield Option(key=HUNT, actor=zombie.id, foe=max(in_reach, key=lambda each: each.fear).id)
    yield from (option(f"choose.{key}") for key in card.body.choose)


def _finale(game: Game, card: ListedCard, star: Survivor) -> Iterator[Option]:
    """Each goes alone. The second way uses supplies, which those who come later may need."""
    helpers = helpers_of(game, star)
    ward, actor = (star.id, helpers[0]) if star.type == HELPLESS and helpers else (0, star)
    said = tuple((word, 0) for word in ("alone", *game.carried(actor)[:1]))
    own = card.parts.get(f"roll.{actor.type}")
    spend = min(game.campaign.supplies, _MOST_SPENT_IN_FINALE)
    edge = game.story.edge.get(star.id, 0) - balance.handicap(game)
    ways = [(actor.type if own and _is_open(game, own, actor) else ANY, 0)]
    ways += [(ANY, spend)] if spend else []
    risks = (
        Option(
            key=f"roll.{key}",
            actor=actor.id,
            said=(*said, *[("supplies", spent)] * bool(spent)),
            # However heavy their burdens, everyone keeps a die.
            dice=max(card.body.roll[key].dice + edge, -3),
            ward=ward,
            change=card.parts[f"roll.{key}"].change,
            stake=harms.Death(),
        )
        for key, spent in ways
    )
    yield from with_chances(game, risks)
    if isinstance(card.body, Finale) and helpers and not game.story.covered:
        yield Option(key=STAY, actor=star.id, change=card.parts[STAY].change)
