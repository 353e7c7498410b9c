"""What a card can bring: the keys of `gain`."""

from collections.abc import Iterable, Iterator
from functools import partial

from sd_core.api import (
    Applied,
    Effect,
    Situation,
    Words,
    phrase,
    within_ranks,
)
from sd_director.terms.effects import Term
from sd_director.terms.here import Here, here

_PLENTY = 4


class Gain(Term, frozen=True):
    def describe(self) -> Words:
        return phrase(f"director.gain.{self.word}", count=self.count)

    def apply(self, situation: Situation) -> Iterator[Applied]:
        self.happen(here(situation))
        yield Applied(self.describe())

    def happen(self, now: Here) -> None:
        raise NotImplementedError


class Supplies(Gain, frozen=True):
    word = "supplies"

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        """A party with plenty finds less."""
        return [Supplies(max(1, self.count - situation.step.campaign.supplies // _PLENTY))]

    def happen(self, now: Here) -> None:
        now.step.campaign.supplies = within_ranks(now.step.campaign.supplies + self.count)


class Gear(Gain, frozen=True):
    word, counts = "gear", False
    kind: str = "tool"

    def describe(self) -> Words:
        return phrase(f"director.gain.{self.kind}")

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        now = here(situation)
        return [Supplies(1) if self.kind in now.game.carried(now.actor) else self]

    def happen(self, now: Here) -> None:
        now.game.carry(now.actor, [*now.game.carried(now.actor), self.kind])


class Lull(Gain, frozen=True):
    word = "clock"

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        campaign = situation.step.campaign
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
        now.game.shift_edge(now.living, self.count)


class Security(Gain, frozen=True):
    word = "security"

    def fits(self, situation: Situation) -> bool:
        return bool(situation.step.campaign.sanctuary)

    def happen(self, now: Here) -> None:
        if sanctuary := now.step.campaign.sanctuary:
            sanctuary.security = within_ranks(sanctuary.security + self.count)


class Calm(Gain, frozen=True):
    word, counts = "calm", False

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        now = here(situation)
        is_afraid = any(each.fear > 1 for each in situation.step.campaign.present(now.actor.group))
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


GAINS: dict[str, type[Term]] = {
    each.word: each for each in (Supplies, Gear, Lull, HeadStart, Dice, Edge, Security, Calm, Cure)
}
