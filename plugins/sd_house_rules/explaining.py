"""Says a house rule in plain sentences, for `/rules show`."""

from collections.abc import Iterable, Iterator

from sd_core.api import (
    Condition,
    Counter,
    Effect,
    Gear,
    Price,
    Words,
    brief,
    joined,
    listed,
    phrase,
    term,
    written,
)
from sd_house_rules.rule import Action, Consequence, DiceModifier, Rule

_LONGEST_QUOTE = 200


def sentences(rule: Rule) -> Iterator[Words]:
    yield from map(_counter, rule.counters)
    for kind in rule.types:
        name = term("type", kind.name, capital=True)
        about = kind.about and brief(kind.about, _LONGEST_QUOTE)
        yield joined([phrase("house.show.type", type=name, dice=kind.dice), about], " ")
    yield from map(_gear, rule.gear)
    yield from map(_modifier, rule.modifiers)
    yield from map(_action, rule.actions)
    for trigger in rule.triggers:
        yield _consequence(phrase(f"house.on.{trigger.on}"), trigger.consequence)
    if rule.explode:
        yield phrase("house.show.explode")


def _counter(counter: Counter) -> Words:
    return phrase(
        "house.show.own_counter" if counter.each else "house.show.counter",
        counter=counter.label,
        start=counter.start,
        least=counter.least,
        most=counter.most,
    )


def _gear(gear: Gear) -> Words:
    terms = [
        _dice(gear.dice, gear.hits_on if "hits_on" in (gear.changes or ()) else None),
        phrase("house.supplies", shift=f"−{gear.supplies}") if gear.supplies else "",
        _effects(Price(*each) for each in gear.costs),
    ]
    what = joined(terms, ", ") or phrase("house.show.nothing")
    return phrase("house.show.gear", gear=term("gear", gear.word), what=what)


def _modifier(modifier: DiceModifier) -> Words:
    when = _if(phrase("house.show.each_risk"), modifier.condition)
    return phrase("house.show.sentence", when=when, what=_dice(modifier.dice, modifier.hits_on))


def _action(action: Action) -> Words:
    key = "house.show.action_for" if action.others else "house.show.action"
    return _consequence(phrase(key, line=f"/{action.word}"), action.consequence)


def _consequence(when: Words, consequence: Consequence) -> Words:
    said = consequence.say and brief(written(consequence.say), _LONGEST_QUOTE)
    told = phrase("house.show.say", words=said) if said else ""
    what = joined([_effects(consequence.effects), told], ", ") or phrase("house.show.nothing")
    if consequence.roll:
        what = phrase("house.show.roll", faces=consequence.roll.describe(), what=what)
    if consequence.otherwise:
        what = phrase("house.show.otherwise", what=what, otherwise=_effects(consequence.otherwise))
    if consequence.costs:
        costs = (
            phrase("numbers.value", number=price.number.label, value=price.amount)
            for price in consequence.costs
        )
        what = phrase("house.show.costs", costs=listed(costs), what=what)
    return phrase("house.show.sentence", when=_if(when, consequence.condition), what=what)


def _if(when: Words, condition: Condition) -> Words:
    if not condition.clauses:
        return when
    return phrase("house.show.if", when=when, condition=condition.describe())


def _dice(dice: int, hits_on: int | None) -> Words:
    more = phrase("house.show.more" if dice > 0 else "house.show.fewer", dice=abs(dice))
    face = phrase("dice.hits_on_six" if hits_on == 6 else "dice.hits_on", face=hits_on or 6)
    return joined([more if dice else "", face if hits_on else ""], ", ")


def _effects(effects: Iterable[Effect]) -> Words:
    return joined((effect.describe() for effect in effects), ", ")
