"""A risk as it is asked for, the pool of dice that comes of it, and that pool's exact odds."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb

from msgspec import Struct, field

from sd_core.api.exploding import LONGEST_CHAIN, ways_to_explode, ways_with_fear
from sd_core.api.model import Outcome, Survivor
from sd_core.api.numbers import Number
from sd_core.api.telling import SECRET
from sd_core.api.words import Words, as_words, joined

_HITS_TOLD_APART = 12


class Takes(Enum):
    """What follows a modifier's word."""

    NOTHING = auto()
    NAME = auto()
    NAMES = auto()
    NUMBER = auto()


class Modifier(Struct, frozen=True):
    """A word at the start of a risk. Its help is the phrase `modifiers.WORD`."""

    word: str
    takes: Takes = Takes.NOTHING
    aliases: tuple[str, ...] = ()


class Gear(Struct, frozen=True):
    """A modifier word for a thing. Of those that lower the target, only the best counts."""

    word: str
    hits_on: int = 6
    dice: int = 0
    supplies: int = 0
    """The supplies that each use costs."""
    aliases: tuple[str, ...] = ()
    costs: tuple[tuple[Number, int], ...] = ()
    """What else each use costs."""
    changes: tuple[str, ...] | None = None
    """If given, gear that has this word already gets these of its fields, and its costs too."""


Applied = tuple[str, Survivor | int | None]


class Risk(Struct, frozen=True):
    """A risk as it was asked for."""

    survivor: Survivor
    said: tuple[Applied, ...] = ()
    """Each modifier's word, with its name or number."""
    description: str = ""

    def has(self, word: str) -> bool:
        return word in dict(self.said)

    def named(self, word: str) -> list[Survivor]:
        return [v for said, v in self.said if said == word and isinstance(v, Survivor)]

    def numbers(self, word: str) -> list[int]:
        return [v for said, v in self.said if said == word and isinstance(v, int)]

    @property
    def arguments(self) -> Words:
        """The modifiers, for a choice."""
        said = (joined([word, "" if v is None else as_words(v)], " ") for word, v in self.said)
        return joined(said, ", ") or "plain"

    @property
    def modifiers(self) -> str:
        """As they could be typed again."""
        return ", ".join(
            f"{word} {value.name if isinstance(value, Survivor) else value}"
            if value is not None
            else word
            for word, value in self.said
        )


def amendments_topic(survivor: int, *, secret: bool = False) -> str:
    """Of the choices that amend this survivor's latest risk."""
    return f"{SECRET if secret else ''}amend.{survivor}"


class Hits(Struct, frozen=True):
    """How many dice hit: ordinary ones, Fear dice, and the opponent's."""

    ordinary: int
    fear: int
    opponent: int = 0


def judge(hits: Hits) -> Outcome:
    """A hit on a Fear die counts only if no other die hit."""
    if hits.ordinary:
        return Outcome.SUCCESS
    return Outcome.FEAR if hits.fear else Outcome.FAILURE


class Contest(Struct, frozen=True):
    """How a roll is read, and by whom it is opposed: their dice hit on 6."""

    wording: str = "risk"
    """Names the phrases `WORDING.OUTCOME` and `WORDING.next.OUTCOME`."""
    judge: Callable[[Hits], Outcome] = judge
    opponent: Survivor | None = None
    dice: int = 0


class Pool(Struct):
    """The first dice, as many as `fear`, are Fear dice."""

    fear: int = 0
    gear: list[Gear] = []
    """Of two that are as good, the first counts."""
    cost: int = 0
    """In supplies, not counting the gear's cost."""
    needless: bool = False
    """No zombies are near, so nothing is rolled."""
    barred: Words = ""
    """Why there are no dice at all. Bonuses do not count then."""
    contest: Contest = field(default_factory=Contest)
    notes: list[Words] = []
    """What else the reply should say of the pool."""
    parts: list[tuple[int, Words]] = []
    fixed_hits_on: int | None = None
    """It counts in place of the gear's."""
    explode: bool = False
    fired: list[tuple[str, str]] = []
    """For `Step.fired`, if it is rolled."""

    def add(self, dice: int, reason: Words) -> None:
        """Adds dice, or takes some away. The reason shows in the reply: `2 companions`."""
        if dice:
            self.parts.append((dice, reason))

    @property
    def best_gear(self) -> Gear | None:
        return min(self.gear, key=lambda gear: (gear.hits_on, -gear.dice)) if self.gear else None

    @property
    def counted_gear(self) -> list[Gear]:
        """The best, and beside it all that only adds dice."""
        best = self.best_gear
        return [g for g in self.gear if g is best or (g.hits_on == 6 and g.dice > 0)]

    @property
    def size(self) -> int:
        dice = sum(dice for dice, _ in self.parts) + sum(gear.dice for gear in self.counted_gear)
        return 0 if self.barred else max(dice, 0)

    @property
    def hits_on(self) -> int:
        return self.fixed_hits_on or (gear.hits_on if (gear := self.best_gear) else 6)

    @property
    def total_cost(self) -> int:
        return self.cost + sum(gear.supplies for gear in self.counted_gear)

    def read(self, faces: Sequence[int], against: Sequence[int]) -> Outcome:
        hits_on, afraid = self.hits_on, min(self.fear, self.size)
        hits = [face >= hits_on for face in faces]
        ordinary, fear = sum(hits[afraid:]), sum(hits[:afraid])
        return self.contest.judge(Hits(ordinary, fear, against.count(6)))

    def chance(self, *outcomes: Outcome) -> Fraction:
        """The chance that the roll has one of these outcomes."""
        size, contest = self.size, self.contest
        fear = min(self.fear, size)
        ways = _ways(_Throw(size, fear, self.hits_on, contest.dice, contest.judge, self.explode))
        return Fraction(sum(ways[outcome] for outcome in outcomes), ways.total())


class _Throw(Struct, frozen=True):
    """All of a pool that its odds depend on."""

    size: int
    fear: int
    hits_on: int
    opposed: int
    judge: Callable[[Hits], Outcome]
    explode: bool


@lru_cache(maxsize=512)
def _ways(throw: _Throw) -> Counter[Outcome]:
    size, fear, hits_on = throw.size, throw.fear, throw.hits_on
    if throw.explode:
        # A judge is taken to ask for no more hits than the opponent can have, and a few.
        most = throw.opposed * (LONGEST_CHAIN + 1) + _HITS_TOLD_APART
        ours = ways_with_fear(size, fear, hits_on, most)
        theirs = ways_to_explode(throw.opposed, 6, most)
    else:
        ordinary = ways_to_hit(size - fear, hits_on)
        ours = [[a * b for a in ordinary] for b in ways_to_hit(fear, hits_on)]
        theirs = ways_to_hit(throw.opposed, 6)
    ways: Counter[Outcome] = Counter()
    for afraid, row in enumerate(ours):
        for (own, a), (against, b) in product(enumerate(row), enumerate(theirs)):
            ways[throw.judge(Hits(own, afraid, against))] += a * b
    return ways


def ways_to_hit(dice: int, hits_on: int) -> list[int]:
    """For no hit, one hit and so on, how many of the 6**dice rolls give it."""
    hit, miss = 7 - hits_on, hits_on - 1
    return [comb(dice, n) * hit**n * miss ** (dice - n) for n in range(dice + 1)]


class RollCounts(Struct, frozen=True):
    """The sums of all that was rolled in the open."""

    faces: Counter[int] = field(default_factory=Counter)
    """Undone rolls too, since they say as much about the dice."""
    outcomes: dict[int, Counter[Outcome]] = {}
    """By survivor, of the risks that stand."""
