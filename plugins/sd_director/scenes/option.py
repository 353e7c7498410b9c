"""An approach as it is shown: who rolls, the exact chance, and its terms."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, structs

from sd_core.api import Outcome, Refusal, Risk, Survivor, percent
from sd_director.deck.listed import Effects
from sd_director.game.game import Game
from sd_director.game.gear import LOUD
from sd_director.terms import harms
from sd_director.terms.effects import amount

SHELTER, HUNT, STAY, HIDE, LEND, AWAY = "shelter", "hunt", "stay", "hide", "lend", "roll."
"""The keys of the options that are not one of a card's `roll` and `choose`."""

Extra = tuple[tuple[str, int], ...]
"""What a player adds to a roll: supplies and truths with their number, and gear with 0."""


class Option(Struct, frozen=True, kw_only=True):
    """An approach as it is shown. These terms are the ones that apply, whatever the card says."""

    key: str
    """Its key in the card, such as `roll.fast`."""
    actor: int
    chance: str = ""
    """Empty if nothing is rolled."""
    said: Extra = ()
    """The modifiers of its risk, such as `alone` and `gun`."""
    dice: int = 0
    spent: int = 0
    """The supplies that the roll itself uses up."""
    ward: int = 0
    """The Helpless survivor whom the risk protects."""
    foe: int = 0
    """The Zombie that opposes the risk, or the survivor whom a Zombie hunts."""
    loud: bool = False
    gain: Effects = ()
    cost: Effects = ()
    harm: Effects = ()
    change: Effects = ()
    otherwise: Effects = ()
    """What changes if it fails."""
    stake: harms.Harm | None = None

    @property
    def is_risk(self) -> bool:
        return self.key.startswith("roll.")


def risk_of(game: Game, option: Option) -> Risk:
    actor = game.campaign.survivor(option.actor)
    said: list[tuple[str, Survivor | int | None]] = [(word, n or None) for word, n in option.said]
    if option.ward:
        said.append(("protect", game.campaign.survivor(option.ward)))
    if game.is_on("forum") and actor.alive and ("alone", 0) not in option.said:
        # By post, only the companions who are named give dice.
        said += [("with", each) for each in game.campaign.companions(actor)]
    return Risk(actor, tuple(said))


def with_chances(game: Game, options: Iterable[Option]) -> Iterator[Option]:
    """Those that can be rolled, each with its exact chance."""
    for option in options:
        try:
            with game.rolling(option.dice):
                pool = game.step.pool(risk_of(game, option))
        except Refusal:
            continue
        left = game.campaign.supplies - pool.total_cost - amount(option.cost, harms.Pay)
        if not pool.size or left < 0:
            continue
        foe, gear, stake = pool.contest.opponent, pool.best_gear, option.stake
        if isinstance(stake, harms.Pay) and stake.count > left:
            stake = harms.Pay(left) if left else harms.Fright()
        yield structs.replace(
            option,
            chance=percent(pool.chance(Outcome.SUCCESS, Outcome.FEAR)),
            spent=pool.total_cost,
            foe=foe.id if foe else 0,
            loud=gear is not None and gear.word == LOUD and not game.story.finale,
            stake=stake,
        )


def with_extra(game: Game, option: Option, extra: Extra) -> Option | None:
    """None if it cannot be rolled so."""
    more = tuple(each for each in extra if each[0] == "supplies" or each not in option.said)
    return next(with_chances(game, [structs.replace(option, said=option.said + more)]), None)
