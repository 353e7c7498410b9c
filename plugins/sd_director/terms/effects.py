"""What a card can bring, cost and change. Each describes, fits and applies itself.

A card is written for any party, so `fitted` gives what stands in a term's place for this one.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar

from msgspec import structs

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
from sd_director.terms.here import Here, here

CROWD = 3
"""A party of this many eats more, and cannot stay together in an attack."""
_PLENTY = 4
_PRICE_OF_GEAR = 2


class Term(Effect, frozen=True):
    """A gain or a harm, with its amount."""

    word: ClassVar[str]
    counts: ClassVar[bool] = True
    """It is written as a number, and two of them add up."""
    count: int = 1

    def fitted(self, now: Here) -> Iterable[Effect]:
        return [self] if self.fits(now) else []

    def apply(self, situation: Situation) -> Iterator[Applied]:
        self.happen(here(situation))
        yield Applied(self.describe())

    def happen(self, now: Here) -> None:
        raise NotImplementedError


class Gain(Term, frozen=True):
    def describe(self) -> Words:
        return phrase(f"director.gain.{self.word}", count=self.count)


class Supplies(Gain, frozen=True):
    word = "supplies"

    def fitted(self, now: Here) -> Iterable[Effect]:
        """A party with plenty finds less."""
        return [Supplies(max(1, self.count - now.step.campaign.supplies // _PLENTY))]

    def happen(self, now: Here) -> None:
        now.step.campaign.supplies = within_ranks(now.step.campaign.supplies + self.count)


class Gear(Gain, frozen=True):
    word, counts = "gear", False
    kind: str = "tool"

    def describe(self) -> Words:
        return phrase(f"director.gain.{self.kind}")

    def fitted(self, now: Here) -> Iterable[Effect]:
        return [Supplies(1) if self.kind in now.game.carried(now.actor) else self]

    def happen(self, now: Here) -> None:
        now.game.carry(now.actor, [*{*now.game.carried(now.actor), self.kind}])


class Lull(Gain, frozen=True):
    word = "clock"

    def fitted(self, now: Here) -> Iterable[Effect]:
        campaign = now.step.campaign
        ranks = 0 if campaign.attack else min(self.count, campaign.clock)
        return [Lull(ranks) if ranks else HeadStart(self.count)]

    def happen(self, now: Here) -> None:
        now.step.campaign.clock = within_ranks(now.step.campaign.clock - self.count)


class HeadStart(Gain, frozen=True):
    word = "head_start"

    def happen(self, now: Here) -> None:
        now.game.story.head_start += self.count


class Dice(Gain, frozen=True):
    word = "dice"

    def happen(self, now: Here) -> None:
        now.game.story.dice += self.count


class Edge(Gain, frozen=True):
    """Dice for a survivor's own roll in the finale."""

    word = "edge"

    def happen(self, now: Here) -> None:
        _shift_edge(now, self.count)


class Security(Gain, frozen=True):
    word = "security"

    def fits(self, situation: Situation) -> bool:
        return bool(situation.step.campaign.sanctuary)

    def happen(self, now: Here) -> None:
        if sanctuary := now.step.campaign.sanctuary:
            sanctuary.security = within_ranks(sanctuary.security + self.count)


class Calm(Gain, frozen=True):
    word, counts = "calm", False

    def fitted(self, now: Here) -> Iterable[Effect]:
        is_afraid = any(each.fear > 1 for each in now.step.campaign.present(now.actor.group))
        return [self if is_afraid else Dice(1)]

    def happen(self, now: Here) -> None:
        for survivor in now.step.campaign.present(now.actor.group):
            survivor.fear = max(survivor.fear - 1, 1)


class Cure(Gain, frozen=True):
    """For the card's `{bitten}`, or else for whom it concerns."""

    word, counts = "cure", False

    def apply(self, situation: Situation) -> Iterator[Applied]:
        yield Applied(follows=partial(self.happen, here(situation)))

    def happen(self, now: Here) -> None:
        game, bitten = now.game, now.cast.get("bitten")
        patient = game.campaign.survivor(int(bitten)) if bitten and not now.picks else now.actor
        if not patient.alive:
            return
        game.story.bitten.pop(patient.id, None)
        game.story.recalled.pop(f"bitten {patient.id}", None)
        if not (game.campaign.solo and game.is_infected(patient)):
            game.tell(phrase("director.result.treated", name=patient))
        if game.is_on("infection"):
            game.step.perform("cure", on=[patient], private=True)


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

    def fitted(self, now: Here) -> Iterable[Effect]:
        return [Pay(self.count + len(now.step.campaign.present()) // CROWD)]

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
        _shift_edge(here(situation), -self.count)
        yield Applied(self.describe())


class LoseGear(Harm, frozen=True):
    word = "gear"

    def fitted(self, now: Here) -> Iterable[Effect]:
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

    def fitted(self, now: Here) -> Iterable[Effect]:
        game = now.game
        if not game.is_on("infection"):
            return [Death() if now.actor.id in game.story.bitten else Wound()]
        return [Bite() if game.campaign.solo else MaybeBite()]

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


GAINS: dict[str, type[Term]] = {
    each.word: each for each in (Supplies, Gear, Lull, HeadStart, Dice, Edge, Security, Calm, Cure)
}
HARMS: dict[str, type[Harm]] = {
    each.word: each
    for each in (Pay, LoseGear, Noise, Burden, Fright, CutOff, LoseSanctuary, Bite, Death, ShowArms)
}


def _shift_edge(now: Here, dice: int) -> None:
    edge = now.game.story.edge
    for survivor in now.living:
        edge[survivor.id] = edge.get(survivor.id, 0) + dice


class Becomes(Effect, frozen=True):
    """One of the cast is in this state from now on."""

    person: str
    state: str
    start: str
    words: Words

    def describe(self) -> Words:
        return self.words

    def fits(self, situation: Situation) -> bool:
        return here(situation).game.story.people.get(self.person, self.start) != self.state

    def apply(self, situation: Situation) -> Iterator[Applied]:
        if self.fits(situation):
            here(situation).game.story.people[self.person] = self.state
            yield Applied(self.words)


class Unspoken(Effect, frozen=True):
    """It shows only in what comes later."""

    what: str

    def describe(self) -> Words:
        return ""


class StrangerIs(Unspoken, frozen=True):
    """The stranger whom the card is about is `helped`, `left` or `gone` from now on."""

    def describe(self) -> Words:
        return phrase("director.aim.helps") if self.what == "helped" else ""

    def apply(self, situation: Situation) -> Iterable[Applied]:
        now = here(situation)
        if stranger := now.cast.get("stranger") or now.cast.get("left") or now.cast.get("helped"):
            now.game.story.strangers[stranger] = self.what
        return ()


class Remember(Unspoken, frozen=True):
    def apply(self, situation: Situation) -> Iterable[Applied]:
        doers = here(situation).game.story.flags.setdefault(self.what, [])
        doers += [each.id for each in situation.concerned if each.id not in doers]
        return ()


class Next(Unspoken, frozen=True):
    def apply(self, situation: Situation) -> Iterable[Applied]:
        here(situation).game.story.next = self.what
        return ()


def fit(now: Here, effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """The terms as they stand for this party, with those of one kind added up."""
    return merged(
        each
        for effect in effects
        for each in (effect.fitted(now) if isinstance(effect, Term) else [effect])
    )


def merged(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    kept: dict[object, Effect] = {}
    for each in effects:
        if not isinstance(each, Term):
            kept[id(each)] = each
        elif each.counts:
            total = each.count + amount(kept.values(), type(each))
            kept[type(each)] = structs.replace(each, count=total)
        else:
            kept[type(each)] = each
    return tuple(each for each in kept.values() if not isinstance(each, Term) or each.count > 0)


def amount(effects: Iterable[Effect], kind: type[Term]) -> int:
    return sum(each.count for each in effects if isinstance(each, kind))
