"""What an `if` tests. A clause sees only what the table knows, so it can give no secret away."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec import Struct

from sd_core.api.model import Outcome, Survivor
from sd_core.api.numbers import Counter, Number
from sd_core.api.step import Step
from sd_core.api.words import Words, listed, phrase, term, type_name


class Situation(Struct):
    """Where a condition is tested or an effect applied: for whom, and after which roll."""

    step: Step
    concerned: Sequence[Survivor] = ()
    gear: Sequence[str] = ()
    outcome: Outcome | None = None
    faces: Sequence[int] = ()
    hits_on: int = 6

    @property
    def living(self) -> list[Survivor]:
        return [survivor for survivor in self.concerned if survivor.alive]


class Clause(Struct, frozen=True):
    """One key of an `if`. Subclass it for a kind of your own, and name it in `Form.clauses`."""

    personal: ClassVar[bool] = False

    @property
    def each(self) -> bool:
        """It tests what is a survivor's own. If not, `holds` is given no survivor."""
        return self.personal

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        raise NotImplementedError

    def describe(self) -> Words:
        """Words that follow "if"."""
        raise NotImplementedError


class Condition(Struct, frozen=True):
    """An `if`. All of its clauses must hold."""

    clauses: tuple[Clause, ...] = ()

    def met_by(self, situation: Situation) -> Sequence[Survivor] | None:
        """Those concerned of whom it holds, or None if it does not hold."""
        concerned = situation.concerned
        situation.step.spend(1 + len(self.clauses) * (len(concerned) or 1))
        for clause in self.clauses:
            if not clause.each:
                if not clause.holds(situation, None):
                    return None
            elif not (concerned := [s for s in concerned if clause.holds(situation, s)]):
                return None
        return concerned

    def holds(self, situation: Situation) -> bool:
        return self.met_by(situation) is not None

    def describe(self) -> Words:
        return listed(clause.describe() for clause in self.clauses)

    @property
    def tests_outcome(self) -> bool:
        return any(isinstance(clause, OutcomeIs) for clause in self.clauses)

    @property
    def counters(self) -> list[Counter]:
        numbers = (clause.number for clause in self.clauses if isinstance(clause, NumberIs))
        return [number for number in numbers if isinstance(number, Counter)]


class Range(Struct, frozen=True):
    """Whole numbers, as in `"0-2"`. With no `most`, as in `"3+"`."""

    least: int
    most: int | None

    def __contains__(self, value: int) -> bool:
        return self.least <= value and (self.most is None or value <= self.most)

    def describe(self) -> Words:
        if self.most is None:
            return phrase("if.at_least", least=self.least)
        if self.most == self.least:
            return str(self.least)
        return phrase("if.between", least=self.least, most=self.most)


class NumberIs(Clause, frozen=True):
    number: Number
    range: Range

    @property
    def each(self) -> bool:
        return self.number.each

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        return self.number.value(situation.step.campaign, survivor) in self.range

    def describe(self) -> Words:
        key = "if.own_number" if self.each else "if.number"
        return phrase(key, number=self.number.label, range=self.range.describe())


class Rolled(Clause, frozen=True):
    """How many `hits` or `ones` a roll has."""

    what: Literal["hits", "ones"]
    range: Range

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        faces = range(situation.hits_on, 7) if self.what == "hits" else [1]
        return sum(face in faces for face in situation.faces) in self.range

    def describe(self) -> Words:
        return phrase(f"if.{self.what}", range=self.range.describe())


class Companions(Clause, frozen=True):
    personal = True
    range: Range

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        assert survivor
        return len(situation.step.campaign.companions(survivor)) in self.range

    def describe(self) -> Words:
        return phrase("if.companions", range=self.range.describe())


class Inside(Clause, frozen=True):
    personal = True
    wanted: bool

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        assert survivor
        return situation.step.campaign.is_inside(survivor) == self.wanted

    def describe(self) -> Words:
        return phrase("if.inside" if self.wanted else "if.outside")


class UnderAttack(Clause, frozen=True):
    wanted: bool

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        return bool(situation.step.campaign.attack) == self.wanted

    def describe(self) -> Words:
        return phrase("if.attack" if self.wanted else "if.no_attack")


class GearIs(Clause, frozen=True):
    word: str

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        gear = situation.step.rules.gear.get(self.word)
        return gear is not None and gear.word in situation.gear

    def describe(self) -> Words:
        return phrase("if.gear", gear=term("gear", self.word))


class TypeIs(Clause, frozen=True):
    personal = True
    word: str

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        assert survivor
        kind = situation.step.rules.types.get(self.word)
        return survivor.type == (kind.name if kind else self.word)

    def describe(self) -> Words:
        return phrase("if.type", type=type_name(self.word))


class OutcomeIs(Clause, frozen=True):
    outcome: Outcome

    def holds(self, situation: Situation, survivor: Survivor | None) -> bool:
        return situation.outcome is self.outcome

    def describe(self) -> Words:
        return phrase(f"if.outcome.{self.outcome}")
