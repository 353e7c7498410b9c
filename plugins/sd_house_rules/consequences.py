"""Brings about what a trigger or an action says, and tells the table under the rule's name."""

from collections.abc import Sequence

from sd_core.api import (
    TABLE,
    Effect,
    Number,
    Situation,
    Words,
    bring_about,
    joined,
    named,
    phrase,
    term,
    written,
)
from sd_house_rules.rule import Consequence

_WORK_OF_TELLING = 100


def follow(rule: str, consequence: Consequence, here: Situation, payers: Situation) -> None:
    """Its condition holds, and `payers` can pay."""
    step, say = here.step, consequence.say
    step.fired.append((rule, consequence.key))
    step.spend(_WORK_OF_TELLING + len(say) + say.count("{") * len(here.concerned) * 10)
    effects: Sequence[Effect] = consequence.effects
    die: Words = ""
    if faces := consequence.roll:
        [face] = step.roll(1)
        key = "house.die_hits" if face in faces else "house.die_misses"
        die = phrase(key, face=face, faces=faces.describe())
        if face not in faces:
            effects, say = consequence.otherwise, ""

    def tell(paid: Words, changes: Words) -> None:
        values = {name: _value(number, here) for name, number in consequence.values.items()}
        said = say and written(say, name=joined(map(named, here.concerned), ", "), **values)
        gap = " · " if say[-1:].isalnum() or say.endswith("}") else " "
        if what := joined([joined([die, said], " "), joined([paid, changes], ", ")], gap):
            step.announce(phrase("house.pulled", rule=term("rule", rule), what=what), to=TABLE)

    def once_paid(paid: Words) -> None:
        bring_about(here, effects, lambda changes: tell(paid, changes))

    bring_about(payers, consequence.costs, once_paid)


def _value(number: Number, here: Situation) -> Words:
    holders = here.concerned if number.each else [None]
    return joined((str(number.value(here.step.campaign, each)) for each in holders), ", ")
