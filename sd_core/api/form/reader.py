"""Reads the counters, conditions and effects of a house rule or a deck. Nothing is run as code.

Each `Mistake` starts with its key and says how to mend it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from sd_core.api.form import conditions
from sd_core.api.form.conditions import Clause, Condition, NumberIs, Range
from sd_core.api.form.effects import DEEDS, Change, Effect, Price
from sd_core.api.model import MOST_RANKS, Outcome
from sd_core.api.numbers import GAME_NUMBERS, Counter, Number
from sd_core.api.variant import Variant
from sd_core.config.mistakes import Mistake
from sd_core.config.sections import read_section, require_known
from sd_core.text.dice_notation import Term, read_sum
from sd_core.text.spelling import bare, fold, visible

MOST_COUNTERS = 20
MOST_DEEDS = 10
_MOST_DICE, _MOST_SIDES = 20, 100
_LONGEST = 100
# Any script will do, with its vowel marks, but not a number alone.
_WORD = re.compile(r"(?!\d+$)(?!.*--)(?:[\w-]|[^\x00-\u036f\u2000-\u303f]){1,40}")
_RANGE = re.compile(r"(?P<least>-?\d{1,6}) ?(?:(?P<open>\+)|- ?(?P<most>-?\d{1,6}))?")
_WHOLE = re.compile(r"[+-]?\d{1,6}")
_OUTCOMES = [outcome.value for outcome in Outcome if outcome is not Outcome.VOTE]
_ROLL_KEYS = ("gear", "outcome", "hits", "ones")
"""These test a roll, so an `if` has them only where there is one."""
_OTHER_MEANINGS = ("name", "truth")
"""In `say` and after `/fix`."""

Rank = Annotated[int, Meta(ge=-MOST_RANKS, le=MOST_RANKS)]


class _CounterTable(Struct):
    each: bool = False
    start: Rank | None = None
    least: Rank = 0
    most: Rank = MOST_RANKS


class Form:
    """The reader of one rule or deck. Each method takes a TOML value, and its dotted key.

    `clauses` and `effects` have a reader for each key of an `if` and a `then`, and `deeds` the
    effect for each word of a `do`. A plugin adds its own kinds to them before it reads.
    """

    def __init__(self, owner: str, borrowed: Iterable[Counter] = ()) -> None:
        """`borrowed` are counters of others that it may use."""
        self.owner = owner
        self.numbers: dict[str, Number] = GAME_NUMBERS | {each.name: each for each in borrowed}
        self.clauses: dict[str, Callable[[object, str], Clause]] = {
            "gear": lambda value, where: conditions.GearIs(self._mention("gear", value, where)),
            "type": lambda value, where: conditions.TypeIs(self._mention("type", value, where)),
            "outcome": _read_outcome,
            "hits": lambda value, where: conditions.Rolled("hits", self.range(value, where)),
            "ones": lambda value, where: conditions.Rolled("ones", self.range(value, where)),
            "companions": lambda value, where: conditions.Companions(self.range(value, where)),
            "inside": lambda value, where: conditions.Inside(read_section(value, bool, where)),
            "attack": lambda value, where: conditions.UnderAttack(read_section(value, bool, where)),
        }
        self.effects: dict[str, Callable[[object, str], Effect]] = {}
        self.deeds = dict(DEEDS)
        self._mentioned: list[tuple[str, str, str]] = []

    def counters(self, table: object, where: str) -> list[Counter]:
        """Declares them for all that is read afterwards."""
        self.by_word(table, where, most=MOST_COUNTERS)
        tables = read_section(table, dict[str, object], where)
        counters = [self._counter(typed, each, where) for typed, each in tables.items()]
        self.numbers.update((counter.name, counter) for counter in counters)
        return counters

    def condition(self, table: object, where: str, roll: Collection[str] = ()) -> Condition:
        """`roll` has those of `gear`, `outcome`, `hits` and `ones` that are known here."""
        clauses: list[Clause] = []
        for key, value in self._entries(table, where, [*self.numbers, *self.clauses]):
            if key in _ROLL_KEYS and key not in roll:
                needs = "mistake.needs_risk" if key == "gear" else "mistake.needs_roll"
                raise Mistake(needs, f"{where}.{key}")
            if number := self.numbers.get(key):
                clauses.append(NumberIs(number, _reachable(number, value, f"{where}.{key}")))
            else:
                clauses.append(self.clauses[key](value, f"{where}.{key}"))
        return Condition(tuple(clauses))

    def then(self, table: object, where: str) -> list[Effect]:
        return [
            _read_change(self.numbers[key], value, f"{where}.{key}")
            if key in self.numbers
            else self.effects[key](value, f"{where}.{key}")
            for key, value in self._entries(table, where, [*self.numbers, *self.effects])
        ]

    def costs(self, table: object, where: str) -> list[Price]:
        prices = []
        for key, value in self._entries(table, where, self.numbers):
            if not 0 <= (amount := read_section(value, int, f"{where}.{key}")) <= MOST_RANKS:
                raise Mistake("mistake.cost", f"{where}.{key}", most=MOST_RANKS)
            prices.append(Price(self.numbers[key], amount))
        return prices

    def do(self, value: object, where: str) -> list[Effect]:
        """One word, or a list of them."""
        words = value if isinstance(value, list) else [value]
        if len(words) > MOST_DEEDS:
            raise Mistake("mistake.too_many", where, count=len(words), most=MOST_DEEDS)
        return [self.deeds[_one_of(word, self.deeds, "word", where)] for word in words]

    def check(self, installed: Sequence[Variant]) -> None:
        """An `if` may name the gear and types of any rule, so this waits until all are known."""
        known = {
            "gear": {w: 0 for v in installed for g in v.gear for w in (g.word, *g.aliases)},
            "type": {w: 0 for v in installed for t in v.types for w in (t.name, *t.aliases)},
        }
        for kind, word, where in self._mentioned:
            require_known(word, known[kind], kind, where)

    @staticmethod
    def word(typed: str) -> str:
        """As players' typing is matched: in lower case, without accents, and with hyphens."""
        return bare(typed[:_LONGEST]).replace("_", "-")

    @staticmethod
    def range(value: object, where: str) -> Range:
        if not (found := _RANGE.fullmatch(_as_text(value))):
            raise Mistake("mistake.range", where)
        least = int(found["least"])
        most = None if found["open"] else int(found["most"] or least)
        if most is not None and most < least:
            raise Mistake("mistake.reversed", where, least=most, most=least)
        return Range(least, most)

    @classmethod
    def by_word(
        cls, table: object, where: str, *, most: int | None = None, spaces: bool = False
    ) -> dict[str, object]:
        """A table whose keys are words that players will type, or with `spaces` several words."""
        declared = read_section(table, dict[str, object], where)
        if most and len(declared) > most:
            raise Mistake("mistake.too_many", where, count=len(declared), most=most)
        words: dict[str, object] = {}
        for typed, value in declared.items():
            word = cls.word(typed)
            if not _WORD.fullmatch(word.replace(" ", "-") if spaces else word):
                raise Mistake("mistake.not_a_word", where, key=typed[:_LONGEST], most=40)
            if word in words:
                raise Mistake("mistake.twice", where, key=word)
            words[word] = value
        return words

    def _counter(self, typed: str, table: object, where: str) -> Counter:
        name = self.word(typed)
        where, spelt = f"{where}.{name}", "" if typed.isascii() else visible(typed[:_LONGEST])
        if name in (*self.numbers, *self.clauses, *self.effects, *_OTHER_MEANINGS):
            raise Mistake("mistake.counter_taken", where, name=name)
        read = read_section(table, _CounterTable, where)
        least, most = read.least, read.most
        if least >= most:
            raise Mistake("mistake.bounds", where, least=least)
        start = max(least, min(0, most)) if read.start is None else read.start
        if not least <= start <= most:
            raise Mistake("mistake.start", f"{where}.start", least=least, most=most, start=start)
        return Counter(name, read.each, least, most, start, self.owner, spelt)

    def _entries(
        self, table: object, where: str, known: Collection[str]
    ) -> list[tuple[str, object]]:
        words: dict[str, object] = {}
        for key, value in read_section(table, dict[str, object], where).items():
            if (word := _one_of(key, known, "key", where)) in words:
                raise Mistake("mistake.twice", where, key=word)
            words[word] = value
        return list(words.items())

    def _mention(self, kind: str, value: object, where: str) -> str:
        word = self.word(read_section(value, str, where))
        self._mentioned.append((kind, word, where))
        return word


def _one_of(value: object, known: Collection[str], what: str, where: str) -> str:
    typed = read_section(value, str, where)
    word = typed if typed in known else Form.word(typed)
    require_known(word, known, what, where)
    return word


def _read_outcome(value: object, where: str) -> Clause:
    return conditions.OutcomeIs(Outcome(_one_of(value, _OUTCOMES, "outcome", where)))


def _as_text(value: object) -> str:
    """A number or a short text, as typed on any keyboard. Anything else is empty."""
    if isinstance(value, str):
        return fold(value) if len(value) <= _LONGEST else ""
    return str(value) if type(value) is int and abs(value) < 10**6 else ""


def _reachable(number: Number, value: object, where: str) -> Range:
    wanted = Form.range(value, where)
    if max(number.least, min(wanted.least, number.most)) not in wanted:
        raise Mistake("mistake.never", where, least=number.least, most=number.most)
    return wanted


def _read_change(number: Number, value: object, where: str) -> Change:
    text = _as_text(value).replace(" ", "")
    amount = text.removeprefix("=")
    terms, rest = read_sum(amount) or ([], amount)
    if _WHOLE.fullmatch(amount):
        terms, rest = [Term(int(amount), None)], ""
    if rest or not terms or any(abs(each.count) > MOST_RANKS for each in terms):
        raise Mistake("mistake.amount", where, most=MOST_RANKS)
    dice = [(abs(each.count), each.sides) for each in terms if each.sides is not None]
    if sum(n for n, _ in dice) > _MOST_DICE or any(not 2 <= s <= _MOST_SIDES for _, s in dice):
        raise Mistake("mistake.dice", where, dice=_MOST_DICE, sides=_MOST_SIDES)
    return Change(number, tuple(terms), sets=amount != text)
