"""What a `then`, a `costs` and a `do` bring about. Each is one record.

Numbers change first, then the table is told, and only then does anything follow from it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from sd_core.api.events import TABLE, CounterChanged
from sd_core.api.form.conditions import Situation
from sd_core.api.model import Survivor
from sd_core.api.moves.survival import try_the_walls
from sd_core.api.numbers import Counter, Number
from sd_core.api.step import Overworked, Step
from sd_core.api.telling import Refusal
from sd_core.api.words import Words, joined, phrase
from sd_core.text.dice_notation import Term

_WORK_OF_A_CHANGE, _WORK_OF_A_DEED = 20, 300


class Applied(Struct, frozen=True):
    """What an effect changed, in words, and what `follows` once the table has been told."""

    words: Words = ""
    follows: Callable[[], object] | None = None


class Effect(Struct, frozen=True):
    """Subclass it for a kind of your own, and name it in `Form.effects` or `Form.deeds`."""

    def describe(self) -> Words:
        """What it would do, for a label or for `/rules show`."""
        raise NotImplementedError

    def fits(self, situation: Situation) -> bool:
        """Whether it would do anything now, as far as the table may know."""
        return True

    def fitted(self, situation: Situation) -> Iterable["Effect"]:
        """What stands in its place now, so that a label promises no more than would happen."""
        return [self] if self.fits(situation) else []

    def apply(self, situation: Situation) -> Iterable[Applied]:
        raise NotImplementedError


def bring_about(
    situation: Situation, effects: Iterable[Effect], tell: Callable[[Words], object]
) -> None:
    """Applies the effects, calls `tell` once with what changed, and lets the rest follow."""
    applied = [each for effect in effects for each in effect.apply(situation)]
    tell(joined((each.words for each in applied), ", "))
    for each in applied:
        if each.follows:
            each.follows()


class Change(Effect, frozen=True):
    """Adds a sum of dice and numbers to a number, or `sets` it to that."""

    number: Number
    terms: tuple[Term, ...]
    sets: bool = False

    def describe(self) -> Words:
        amount = "".join(_signed(t.count) + (f"d{t.sides}" if t.sides else "") for t in self.terms)
        if self.sets:
            return phrase("then.set", number=self.number.label, amount=amount.lstrip("+"))
        return phrase("then.shift", number=self.number.label, amount=amount)

    def fits(self, situation: Situation) -> bool:
        number, campaign = self.number, situation.step.campaign
        if number.name == "security" and not campaign.sanctuary:
            return False
        least = sum(min(t.count, t.count * (t.sides or 1)) for t in self.terms)
        most = sum(max(t.count, t.count * (t.sides or 1)) for t in self.terms)
        values = [number.value(campaign, holder) for holder in _holders(number, situation)]
        if self.sets:
            return any(not least == value == most for value in values)
        return any(most > 0 < number.most - v or least < 0 < v - number.least for v in values)

    def fitted(self, situation: Situation) -> Iterable[Effect]:
        number, (term, *more) = self.number, self.terms
        if self.sets or more or term.sides or number.each or not self.fits(situation):
            return super().fitted(situation)
        value = number.value(situation.step.campaign)
        shift = max(number.least - value, min(term.count, number.most - value))
        return [Change(number, (Term(shift, 0),))]

    def apply(self, situation: Situation) -> Iterator[Applied]:
        step, number = situation.step, self.number
        for holder in _holders(number, situation):
            base = 0 if self.sets else number.value(step.campaign, holder)
            yield change(step, number, holder, base + sum(_roll(step, t) for t in self.terms))


class Price(Effect, frozen=True):
    """An amount that must be there to be taken. Each of those concerned pays their own."""

    number: Number
    amount: int

    def describe(self) -> Words:
        return phrase("then.shift", number=self.number.label, amount=_signed(-self.amount))

    def fits(self, situation: Situation) -> bool:
        return not self._refusal(situation)

    def require(self, situation: Situation) -> None:
        """Refuses if it cannot be paid."""
        if refusal := self._refusal(situation):
            raise refusal

    def apply(self, situation: Situation) -> Iterator[Applied]:
        step, number = situation.step, self.number
        for holder in _holders(number, situation):
            yield change(step, number, holder, number.value(step.campaign, holder) - self.amount)

    def _refusal(self, situation: Situation) -> Refusal | None:
        number = self.number
        for holder in _holders(number, situation):
            has = number.value(situation.step.campaign, holder)
            if has - self.amount < number.least:
                key = "then.too_dear_for" if holder else "then.too_dear"
                return Refusal(
                    key, name=holder or "", number=number.label, has=has, needs=self.amount
                )
        return None


class Deed(Effect, frozen=True):
    """A command that is run as the ZM would. Where theirs would be refused, nothing happens."""

    command: str
    each: bool = False
    """It is run on each living survivor concerned."""
    private: bool = False
    """The command's own rule decides who learns of it."""

    def describe(self) -> Words:
        return phrase(f"do.{self.command}")

    def fits(self, situation: Situation) -> bool:
        is_on = self.command in situation.step.rules.commands
        return is_on and bool(situation.living or not self.each)

    def apply(self, situation: Situation) -> Iterator[Applied]:
        for on in [[each] for each in situation.living] if self.each else [[]]:
            yield Applied(follows=partial(self._perform, situation.step, on))

    def _perform(self, step: Step, on: Sequence[Survivor]) -> None:
        step.spend(_WORK_OF_A_DEED)
        try:
            step.perform(self.command, on=on, private=self.private)
        except Overworked:
            raise
        except Refusal:
            return


DEEDS: dict[str, Effect] = {
    "attack": Deed("attack"),
    "twist": Deed("twist"),
    "tick": Deed("tick"),
    "fear": Deed("fear", each=True),
    "infect": Deed("infect", each=True, private=True),
    "cure": Deed("cure", each=True, private=True),
    "kill": Deed("kill", each=True),
}


def change(step: Step, number: Number, holder: Survivor | None, value: int) -> Applied:
    """Gives a number a value, within its bounds."""
    step.spend(_WORK_OF_A_CHANGE)
    old = number.value(step.campaign, holder)
    number.put(step.campaign, holder, value)
    if (new := number.value(step.campaign, holder)) == old:
        return Applied()
    values = {"name": holder or "", "shift": _signed(new - old)}
    if isinstance(number, Counter):
        key = "then.own_counter" if holder else "then.counter"
        event = CounterChanged(number.name, holder.id if holder else None)
        words = phrase(key, number=number.label, value=new, **values)
        return Applied(words, partial(step.emit, event, None, to=TABLE))
    walls = partial(try_the_walls, step) if number.name in ("clock", "security") else None
    return Applied(phrase(f"house.{number.name}", **values, **{number.name: new}), walls)


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def _holders(number: Number, situation: Situation) -> Sequence[Survivor | None]:
    return situation.living if number.each else [None]


def _roll(step: Step, term: Term) -> int:
    if not term.sides:
        return term.count
    total = sum(step.roll(abs(term.count), term.sides))
    return total if term.count > 0 else -total
