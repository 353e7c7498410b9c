"""The shape of `[house_rules.NAME]`, and the mistakes that can be made in it."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from sd_core.api import Outcome, Problem, Variant, as_word, read_section, require_known

Shift = Annotated[int, Meta(ge=-999, le=999)]
Occasion = Literal["risk", "shelter", "tick", "attack", "breach", "death", "fear", "diary"]
_WORD = re.compile(r"[^\W\d_][\w-]{0,39}")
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
    settings: dict[str, str | int | bool] = {}
    triggers: list[Trigger] = []
    gear: dict[str, HouseGear] = {}
    types: dict[str, HouseType] = {}


def read_rule(name: str, section: object) -> HouseRule:
    """Words come back as players' typing is matched: in lower case, and without accents."""
    where = f"house_rules.{name}"
    rule = read_section(section, HouseRule, where)
    for word in (name.lstrip("0123456789-") or "x", *rule.gear, *rule.types):
        if not _WORD.fullmatch(word):
            raise Problem(f'{where}: "{word}" must be one word, of letters, digits and hyphens.')
    rule.gear = {as_word(word): gear for word, gear in rule.gear.items()}
    rule.types = {as_word(word): kind for word, kind in rule.types.items()}
    for index, trigger in enumerate(rule.triggers):
        trigger.condition = Condition(
            *(w and as_word(w) for w in structs.astuple(trigger.condition))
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
