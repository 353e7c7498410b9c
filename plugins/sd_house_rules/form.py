"""The shape of `[house_rules.NAME]`, and the mistakes that can be made in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, field

from sd_core.api import (
    Counter,
    Form,
    Gear,
    Mistake,
    Number,
    Problem,
    Range,
    SurvivorType,
    Variant,
    read_section,
    require_known,
    written,
)
from sd_house_rules.rule import OCCASIONS, Action, Consequence, DiceModifier, Rule, Trigger

MOST_OF_A_PART = 100
MOST_DICE = 20
_VALUE = re.compile(r"\{([\w-]+)\}")
_ROLLS = {"risk": ("gear", "outcome", "hits", "ones"), "shelter": ("outcome", "hits", "ones")}

T = TypeVar("T")
Sentence = Annotated[str, Meta(max_length=1000)]
Word = Annotated[str, Meta(max_length=100)]
Face = Annotated[int, Meta(ge=2, le=6)]
Dice = Annotated[int, Meta(ge=-MOST_DICE, le=MOST_DICE)]
Table = dict[str, object]


class _Consequence(Struct, kw_only=True):
    condition: Table = field(name="if", default_factory=dict)
    costs: Table = {}
    roll: object = None
    then: Table = {}
    otherwise: Table = field(name="else", default_factory=dict)
    do: object = []
    say: Sentence = ""


class _Trigger(_Consequence, kw_only=True):
    on: Word


class _Action(_Consequence, kw_only=True):
    about: Annotated[str, Meta(max_length=200)] = ""
    others: bool = False


class _Modifier(Struct):
    condition: Table = field(name="if", default_factory=dict)
    dice: Dice = 0
    hits_on: Face | None = None


class _Gear(Struct):
    hits_on: Face | None = None
    dice: Dice | None = None
    supplies: Annotated[int, Meta(ge=0, le=999)] | None = None
    costs: Table = {}


class _Type(Struct):
    about: Sentence = ""
    dice: Annotated[int, Meta(ge=0, le=MOST_DICE)] = 4


class _Dice(Struct):
    explode: bool = False


class _Rule(Struct):
    about: Sentence = ""
    requires: list[Word] = []
    settings: dict[Word, Annotated[int, Meta(ge=-(10**9), le=10**9)] | float | bool | Word] = {}
    """Each is read by its setting, as if typed after `/set`."""
    counters: Table = {}
    types: Table = {}
    gear: Table = {}
    actions: Table = {}
    modifiers: list[object] | Table = []
    triggers: list[object] | Table = []
    dice: _Dice = field(default_factory=_Dice)


def counters_of(name: str, table: object) -> list[Counter]:
    """Those that a rule lends to the rules that require it."""
    declared = table.get("counters", {}) if isinstance(table, dict) else {}
    return Form(name).counters(declared, f"house_rules.{name}.counters")


class RuleReader:
    """Reads one rule, and raises `Problem` at its first mistake."""

    def __init__(self, name: str, table: object, lent: Mapping[str, Sequence[Counter]]) -> None:
        """`lent` has the counters of other rules, by rule."""
        self._where = where = f"house_rules.{name}"
        read = read_section(table, _Rule, where)
        requires = [Form.word(each) for _, each in self._listed(read.requires, str, "requires")]
        borrowed = (counter for each in requires if each != name for counter in lent.get(each, ()))
        self._form = Form(name, borrowed)
        self._texts = [read.about]
        self.strays: list[Problem] = []
        """For each value in a `say` that does not exist."""
        self.rule = Rule(
            name=name,
            about=read.about,
            settings={key: str(value) for key, value in read.settings.items()},
            requires=requires,
            counters=self._form.counters(read.counters, f"{where}.counters"),
            types=[self._type(*each) for each in self._named(read.types, _Type, "types")],
            gear=[self._gear(*each) for each in self._named(read.gear, _Gear, "gear")],
            modifiers=[
                self._modifier(*each)
                for each in self._listed(read.modifiers, _Modifier, "modifiers")
            ],
            actions=[self._action(*each) for each in self._named(read.actions, _Action, "actions")],
            triggers=[
                self._trigger(*each) for each in self._listed(read.triggers, _Trigger, "triggers")
            ],
            explode=read.dice.explode,
            texts=list(filter(None, self._texts)),
            table=table,
        )

    def check(self, installed: Sequence[Variant]) -> None:
        """What can be told only once all rules are known."""
        self._form.check(installed)
        for needed in self.rule.requires:
            names = [each.name for each in installed if each.about]
            require_known(needed, names, "rule", f"{self._where}.requires")
        # Two house rules may have one action, since they need not be on together.
        commands = (command for each in installed if not each.source for command in each.commands)
        taken = {word for command in commands for word in (command.name, *command.aliases)}
        for action in self.rule.actions:
            if (word := action.word.partition(" ")[0]) in taken:
                where = f"{self._where}.{action.consequence.key}"
                raise Mistake("mistake.command_taken", where, command=word)

    def _named(self, tables: Table, shape: type[T], part: str) -> Iterator[tuple[str, T]]:
        where = f"{self._where}.{part}"
        named = Form.by_word(tables, where, most=MOST_OF_A_PART, spaces=shape is _Action)
        for word, table in named.items():
            yield word, read_section(table, shape, f"{where}.{word}")

    def _listed(
        self, listed: Sequence[object] | Table, shape: type[T], part: str
    ) -> Iterator[tuple[str, T]]:
        """A heading with one bracket makes a list of one."""
        tables = listed if isinstance(listed, Sequence) else [listed]
        if len(tables) > MOST_OF_A_PART:
            where = f"{self._where}.{part}"
            raise Mistake("mistake.too_many", where, count=len(tables), most=MOST_OF_A_PART)
        for index, table in enumerate(tables):
            key = f"{part}[{index}]"
            yield key, read_section(table, shape, f"{self._where}.{key}")

    def _type(self, word: str, read: _Type) -> SurvivorType:
        self._texts.append(read.about)
        return SurvivorType(word, read.about and written(read.about), read.dice)

    def _gear(self, word: str, read: _Gear) -> Gear:
        costs = self._form.costs(read.costs, f"{self._where}.gear.{word}.costs")
        supplies = next((p.amount for p in costs if p.number.name == "supplies"), read.supplies)
        given = {"hits_on": read.hits_on, "dice": read.dice, "supplies": supplies}
        return Gear(
            word,
            read.hits_on or 6,
            read.dice or 0,
            supplies or 0,
            costs=tuple((p.number, p.amount) for p in costs if p.number.name != "supplies"),
            changes=tuple(key for key, value in given.items() if value is not None),
        )

    def _modifier(self, key: str, read: _Modifier) -> DiceModifier:
        where = f"{self._where}.{key}"
        condition = self._form.condition(read.condition, f"{where}.if", ["gear"])
        if not (read.dice or read.hits_on):
            raise Mistake("mistake.idle_modifier", where)
        overrides = read.hits_on == 6 or "gear" in map(Form.word, read.condition)
        return DiceModifier(key, condition, read.dice, read.hits_on, overrides)

    def _action(self, name: str, read: _Action) -> Action:
        key, command = f"actions.{name}", name.replace("-", "_")
        if not re.fullmatch(r"\w{1,32}( \w{1,32})?", command):
            raise Mistake("mistake.action_name", f"{self._where}.{key}")
        about = " ".join(read.about.split())
        return Action(command, about, read.others, self._consequence(key, read))

    def _trigger(self, key: str, read: _Trigger) -> Trigger:
        on, where = Form.word(read.on), f"{self._where}.{key}"
        require_known(on, OCCASIONS, "word", f"{where}.on")
        consequence = self._consequence(key, read, _ROLLS.get(on, ()))
        if on == "shelter" and (outcome := read.condition.get("outcome")):
            known = ["success", "failure"]
            require_known(Form.word(str(outcome)), known, "outcome", f"{where}.if.outcome")
        if on == "counter" and not consequence.condition.counters:
            raise Mistake("mistake.no_counter", f"{where}.if")
        return Trigger(on, consequence)

    def _consequence(self, key: str, read: _Consequence, roll: Sequence[str] = ()) -> Consequence:
        form, where = self._form, f"{self._where}.{key}"
        say = _VALUE.sub(lambda found: self._spelt(found[1]), read.say)
        self._texts.append(say)
        consequence = Consequence(
            key=key,
            condition=form.condition(read.condition, f"{where}.if", roll),
            costs=form.costs(read.costs, f"{where}.costs"),
            roll=None if read.roll is None else _faces(read.roll, f"{where}.roll"),
            effects=[*form.then(read.then, f"{where}.then"), *form.do(read.do, f"{where}.do")],
            otherwise=form.then(read.otherwise, f"{where}.else"),
            say=say,
            values=dict(self._values(say, f"{where}.say")),
        )
        if not (consequence.effects or consequence.otherwise or consequence.costs or say):
            raise Mistake("mistake.idle", where)
        if consequence.otherwise and not consequence.roll:
            raise Mistake("mistake.else_alone", f"{where}.else")
        return consequence

    def _spelt(self, value: str) -> str:
        """A phrase's values have no hyphens."""
        is_known = Form.word(value) in self._form.numbers
        return "{" + (value.replace("-", "_") if is_known else value) + "}"

    def _values(self, say: str, where: str) -> Iterator[tuple[str, Number]]:
        numbers = self._form.numbers
        for value in dict.fromkeys(_VALUE.findall(say)):
            if number := numbers.get(Form.word(value)):
                yield value, number
            elif not self.strays:
                try:
                    require_known(value, ["name", *numbers], "value", where)
                except Problem as stray:
                    self.strays.append(stray)


def _faces(value: object, where: str) -> Range:
    faces = Form.range(value, where)
    if not any(face in faces for face in range(1, 7)):
        raise Mistake("mistake.faces", where)
    return faces
