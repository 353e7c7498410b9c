"""The shape of `[house_rules.NAME]`, and the mistakes that can be made in it."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, field, structs

from sd_core.api import Outcome, Problem, Variant, as_word, read_section, require_known

Shift = Annotated[int, Meta(ge=-999, le=999)]
Occasion = Literal["risk", "shelter", "tick", "attack", "breach", "death", "fear", "diary"]
T = TypeVar("T")
# Any script will do, with its vowel marks, but not a number alone.
_WORD = re.compile(r"(?!\d+$)(?!.*--)(?:[\w-]|[^\x00-\u036f\u2000-\u303f]){1,40}")
_OUTCOMES: dict[str, list[Outcome]] = {
    "risk": [outcome for outcome in Outcome if outcome is not Outcome.VOTE],
    "shelter": [Outcome.SUCCESS, Outcome.FAILURE],
}


class Condition(Struct):
    gear: str | None = None
    outcome: str | None = None
    type: str | None = None


class Effects(Struct):
    clock: Shift = 0
    supplies: Shift = 0
    security: Shift = 0
    fear: Shift = 0


class Trigger(Struct):
    on: Occasion
    condition: Condition = field(name="if", default_factory=Condition)
    then: Effects = field(default_factory=Effects)
    say: Annotated[str, Meta(max_length=1000)] = ""


class HouseGear(Struct):
    hits_on: Annotated[int, Meta(ge=2, le=6)] = 6
    dice: Annotated[int, Meta(ge=-20, le=20)] = 0
    supplies: Annotated[int, Meta(ge=0, le=999)] = 0


class HouseType(Struct):
    about: str = ""
    dice: Annotated[int, Meta(ge=0, le=20)] = 4


class HouseRule(Struct):
    about: str = ""
    settings: dict[str, object] = {}
    """Each is read by its setting, as if typed after `/set`."""
    triggers: list[Trigger] = []
    gear: dict[str, HouseGear] = {}
    types: dict[str, HouseType] = {}


def read_rules(sections: Mapping[str, object]) -> dict[str, HouseRule]:
    rules = {name: _read_rule(section, f"house_rules.{name}") for name, section in sections.items()}
    return _by_word(rules, "house_rules")


def _by_word(declared: Mapping[str, T], where: str) -> dict[str, T]:
    """Words come back as players' typing is matched: in lower case, and without accents."""
    table: dict[str, T] = {}
    for typed, value in declared.items():
        if not _WORD.fullmatch(word := _as_typed(typed)):
            raise Problem(
                f'{where}: "{typed}" must be one word of at most 40 letters, digits and hyphens.'
            )
        if word in table:
            raise Problem(f'{where}: "{typed}" is there twice, since players type it as "{word}".')
        table[word] = value
    return table


def _as_typed(word: str) -> str:
    return as_word(word).replace("_", "-")


def _read_rule(section: object, where: str) -> HouseRule:
    rule = read_section(section, HouseRule, where)
    rule.gear = _by_word(rule.gear, f"{where}.gear")
    rule.types = _by_word(rule.types, f"{where}.types")
    for index, trigger in enumerate(rule.triggers):
        trigger.condition = Condition(
            *(w and _as_typed(w) for w in structs.astuple(trigger.condition))
        )
        _check_trigger(trigger, f"{where}.triggers[{index}]")
    return rule


def _check_trigger(trigger: Trigger, where: str) -> None:
    condition = trigger.condition
    if trigger.then == Effects() and not trigger.say:
        raise Problem(f'{where} does nothing. Give it a "then" or a "say".')
    if condition.gear is not None and trigger.on != "risk":
        raise Problem(f'{where}.if.gear: only on = "risk" has gear.')
    if condition.outcome is not None:
        if trigger.on not in _OUTCOMES:
            raise Problem(f'{where}.if.outcome: only on = "risk" and on = "shelter" have one.')
        require_known(condition.outcome, _OUTCOMES[trigger.on], "outcome", f"{where}.if.outcome")


def check_words(name: str, rule: HouseRule, installed: Sequence[Variant]) -> None:
    """A condition may name the gear and types of any rule, so this waits until all are known."""
    gear = {w: g.word for v in installed for g in v.gear for w in (g.word, *g.aliases)}
    types = {w: t.name for v in installed for t in v.types for w in (t.name, *t.aliases)}
    for index, trigger in enumerate(rule.triggers):
        condition, where = trigger.condition, f"house_rules.{name}.triggers[{index}].if"
        if condition.gear is not None:
            require_known(condition.gear, gear, "gear", f"{where}.gear")
            condition.gear = gear[condition.gear]
        if condition.type is not None:
            require_known(condition.type, types, "type", f"{where}.type")
            condition.type = types[condition.type]
