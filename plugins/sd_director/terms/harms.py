"""What a card can take: the keys of `cost`, `stake` and `harm`."""

from collections.abc import Iterable, Iterator
from functools import partial

from sd_core.api import (
    Applied,
    Effect,
    Situation,
    Survivor,
    Words,
    phrase,
    privately,
    try_the_walls,
    within_ranks,
)
from sd_director.terms.effects import Term
from sd_director.terms.here import Here, here

CROWD = 3
"""A party of this many eats more, and cannot stay together in an attack."""
_PRICE_OF_GEAR = 2


class Harm(Term, frozen=True):
    """A cost, or what a failure costs. Most befall a survivor, once the table has been told."""

    counts = False

    def describe(self) -> Words:
        return phrase(f"director.cost.{self.word}", count=self.count)

    def at_stake(self, victim: Words) -> Words:
        return phrase(f"director.stake.{self.word}", name=victim, count=self.count)

    def apply(self, situation: Situation) -> Iterator[Applied]:
        for victim in situation.living:
            yield Applied(follows=partial(self._befall_the_living, here(situation), victim))

    def _befall_the_living(self, now: Here, victim: Survivor) -> None:
        if victim.alive:
            self.befall(now, victim)

    def befall(self, now: Here, victim: Survivor) -> None:
        raise NotImplementedError


class Pay(Harm, frozen=True):
    word, counts = "supplies", True

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        return [Pay(self.count + len(situation.step.campaign.present()) // CROWD)]

    def apply(self, situation: Situation) -> Iterator[Applied]:
        campaign = situation.step.campaign
        if paid := min(self.count, campaign.supplies):
            campaign.supplies -= paid
            yield Applied(Pay(paid).describe())


class Noise(Harm, frozen=True):
    word, counts = "clock", True

    def apply(self, situation: Situation) -> Iterator[Applied]:
        step = situation.step
        step.campaign.clock = within_ranks(step.campaign.clock + self.count)
        yield Applied(self.describe(), partial(try_the_walls, step))


class Burden(Harm, frozen=True):
    """Dice off a survivor's own roll in the finale."""

    word, counts = "edge", True

    def apply(self, situation: Situation) -> Iterator[Applied]:
        here(situation).game.shift_edge(situation.living, -self.count)
        yield Applied(self.describe())


class LoseGear(Harm, frozen=True):
    word = "gear"

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        now = here(situation)
        return [self if now.game.carried(now.actor) else Pay(_PRICE_OF_GEAR)]

    def befall(self, now: Here, victim: Survivor) -> None:
        if kinds := now.game.carried(victim):
            now.game.tell(phrase(f"director.result.lost_{kinds[0]}", name=victim))
            now.game.carry(victim, kinds[1:])


class Fright(Harm, frozen=True):
    word = "fear"

    def befall(self, now: Here, victim: Survivor) -> None:
        if victim in now.step.campaign.present():
            now.step.perform("fear", on=[victim])


class CutOff(Harm, frozen=True):
    word = "cut_off"

    def befall(self, now: Here, victim: Survivor) -> None:
        if now.step.campaign.companions(victim) and not now.game.story.finale:
            victim.group = now.step.campaign.new_group()
            now.game.tell(phrase("director.result.cut_off", name=victim))


class LoseSanctuary(Harm, frozen=True):
    word = "sanctuary"

    def befall(self, now: Here, victim: Survivor) -> None:
        if now.step.campaign.sanctuary:
            now.step.perform("abandon")


class Death(Harm, frozen=True):
    word = "life"

    def befall(self, now: Here, victim: Survivor) -> None:
        now.step.perform("kill", on=[victim])


class Bite(Harm, frozen=True):
    """The table reads the same, and the same draws are made, whether or not the bite is real."""

    word = "bite"

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        """A second one kills, where the first was no secret. Or the bitten would risk nothing."""
        now = here(situation)
        game = now.game
        if game.is_on("infection") and not game.campaign.solo:
            return [MaybeBite()]
        if now.actor.id in game.story.bitten:
            return [Death()]
        return [Bite() if game.is_on("infection") else Wound()]

    def befall(self, now: Here, victim: Survivor) -> None:
        now.game.story.bitten.setdefault(victim.id, now.game.story.played)
        now.game.tell(phrase(f"director.result.{self.word}", name=victim))
        self.sink_in(now, victim)

    def sink_in(self, now: Here, victim: Survivor) -> None:
        now.step.perform("infect" if now.game.is_on("infection") else "fear", on=[victim])


class Wound(Bite, frozen=True):
    word = "wound"


class MaybeBite(Bite, frozen=True):
    word = "maybe_bite"

    def sink_in(self, now: Here, victim: Survivor) -> None:
        step, is_infected = now.step, now.game.is_infected(victim)
        if step.draw((True, False)) and not is_infected:
            step.perform("infect", on=[victim], private=True)
        else:
            key = "director.result.bitten_again" if is_infected else "director.result.scratch"
            step.answer(phrase(key, name=victim), to=privately(step.campaign.owner(victim)))


class ShowArms(Harm, frozen=True):
    """The table learns whether a survivor is infected."""

    word = "secret"

    def befall(self, now: Here, victim: Survivor) -> None:
        game = now.game
        if game.is_infected(victim):
            game.story.bitten.setdefault(victim.id, game.story.played)
            game.tell(phrase("director.result.arms_bitten", name=victim))
            return
        if game.is_on("infection"):
            game.story.bitten.pop(victim.id, None)
        game.tell(phrase("director.result.arms_clean", name=victim))


HARMS: dict[str, type[Harm]] = {
    each.word: each
    for each in (Pay, LoseGear, Noise, Burden, Fright, CutOff, LoseSanctuary, Bite, Death, ShowArms)
}
