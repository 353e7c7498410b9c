"""The card: a pool with its exact odds, and the choices that roll or change it.

Where buttons are free, each modifier is a toggle that stands for another `/odds`. Where they are
costly, the card lists a few whole rolls instead.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from sd_core.api import (
    Choice,
    Outcome,
    Pool,
    Refusal,
    Risk,
    Search,
    Step,
    Survivor,
    Takes,
    Use,
    Words,
    command,
    joined,
    lines,
    phrase,
    seeking_group,
    term,
)
from sd_core.api.risk import Applied
from sd_core.api.words import as_words, percent
from sd_core.rules.risk.called import on_the_zms_terms
from sd_core.rules.risk.modifiers import read_risk
from sd_core.rules.risk.pools import spell_out

_MOST_TOGGLES = 18
_MOST_AT_FIRST = 8
"""Choices on the card of a bare `/risk`."""
_MOST_WHOLE_ROLLS = 5
_MOST_SUPPLIES = 5
_LATEST_TRUTHS = 6


@command("odds", "[MODIFIERS]", modifiers=True, examples=["/odds", "/odds gun, with Rex"])
def odds(step: Step, text: str) -> None:
    show_card(step, on_the_zms_terms(step, read_risk(step, f"{text},")))


@command("odds shelter")
def shelter_odds(step: Step, text: str) -> None:
    search = Search(step, step.campaign.present(seeking_group(step, looking=False)))
    step.answer(phrase("odds.shelter", terms=search.terms))


def chance_of_a_hit(pool: Pool) -> str:
    return percent(pool.chance(Outcome.SUCCESS, Outcome.FEAR))


def show_card(step: Step, risk: Risk, *, short: bool = False) -> None:
    pool = step.pool(risk)
    words = lines(
        _headline(risk, pool),
        spell_out(risk, pool),
        phrase("odds.needless") if pool.needless else "",
    )
    if not step.campaign.in_session:
        step.answer(words)
        return
    roll = Choice(phrase("odds.roll"), "/risk", step.player, arguments=_arguments(risk), main=True)
    describe = Choice(
        phrase("odds.describe"),
        "/risk",
        step.player,
        asks=phrase("odds.what"),
        arguments=joined([risk.arguments, ":"], ""),
    )
    if step.costly_buttons:
        label = phrase("odds.whole", label=roll.label, chance=chance_of_a_hit(pool))
        step.answer(words, [structs.replace(roll, label=label), *_whole_rolls(step, risk)])
    else:
        options = _options(step, risk)[:_MOST_TOGGLES]
        choices = [roll, describe, *(_toggle(step, risk, pool, each) for each in options)]
        if short and len(choices) > _MOST_AT_FIRST:
            more = Choice(
                phrase("offer.more"), "/odds", step.player, Use.TOGGLE, arguments=_arguments(risk)
            )
            choices = [*choices[: _MOST_AT_FIRST - 1], more]
        step.answer(words, choices)


def _arguments(risk: Risk) -> Words:
    return joined([risk.arguments, risk.description], ": ")


def _label(option: Applied) -> Words:
    word, value = option
    return joined([term("modifier", word), "" if value is None else as_words(value)], " ")


def _whole_rolls(step: Step, risk: Risk) -> list[Choice]:
    """This risk with one more modifier: the first of each kind, each with its chance."""
    options: dict[str, Applied] = {}
    for option in _options(step, risk):
        if not risk.has(option[0]) and option[0] != "as":
            options.setdefault(option[0], option)
    rolls = []
    for option in options.values():
        other = structs.replace(risk, said=(*risk.said, option))
        with suppress(Refusal):
            if (pool := step.pool(other)).size:
                label = phrase("odds.whole", label=_label(option), chance=chance_of_a_hit(pool))
                rolls.append(Choice(label, "/risk", step.player, arguments=_arguments(other)))
    return rolls[:_MOST_WHOLE_ROLLS]


def _headline(risk: Risk, pool: Pool) -> Words:
    if not pool.size:
        return phrase("odds.no_dice", name=risk.survivor)
    return phrase(
        "odds.duel" if pool.contest.opponent else "odds.risk" if pool.fear else "odds.fearless",
        name=risk.survivor,
        dice=pool.size,
        chance=chance_of_a_hit(pool),
        fear=percent(pool.chance(Outcome.FEAR)),
        tie=percent(pool.chance(Outcome.TIE)),
        loss=percent(pool.chance(Outcome.FAILURE)),
        opponent=pool.contest.opponent or "",
    )


def _options(step: Step, risk: Risk) -> list[Applied]:
    """The modifiers that would change a plain risk.

    They do not depend on those in use, so each button keeps its place while the card is edited.
    """

    def effect(*said: Applied) -> object:
        try:
            pool = step.pool(Risk(risk.survivor, said))
        except Refusal:
            return None
        return pool.size, pool.size and pool.hits_on, pool.needless, pool.contest.opponent

    plain = effect()
    return [option for option in _candidates(step) if effect(option) not in (plain, None)]


def _candidates(step: Step) -> Iterator[Applied]:
    campaign, rules = step.campaign, step.rules
    yield from ((word, None) for word, gear in rules.gear.items() if word == gear.word)
    modifiers = [modifier for word, modifier in rules.modifiers.items() if word == modifier.word]
    for modifier in sorted(modifiers, key=lambda modifier: modifier.takes is Takes.NAMES):
        values: Sequence[Survivor | int | None] = [None]
        if modifier.word == "truth":
            values = [truth.number for truth in campaign.truths[-_LATEST_TRUTHS:]]
        elif modifier.takes is Takes.NUMBER:
            values = [1]
        elif modifier.takes is not Takes.NOTHING:
            values = [survivor for survivor in campaign.survivors if survivor.in_play]
        yield from ((modifier.word, value) for value in values)


def _toggle(step: Step, risk: Risk, pool: Pool, option: Applied) -> Choice:
    word, value = option
    on = option in risk.said
    # Modifiers that conflict with this one are dropped.
    rivals = {"alone": ["with"], "with": ["alone"], "truth": []}.get(word, [word])
    lowering = [each for each, gear in step.rules.gear.items() if gear.hits_on < 6]
    rivals += lowering if word in lowering else []
    said = [each for each in risk.said if each != option and each[0] not in rivals]
    if word == "supplies":
        spent = sum(risk.numbers(word))
        on, option = spent > 0, (word, spent or 1)
        if spent < _MOST_SUPPLIES and (not spent or pool.total_cost < step.campaign.supplies):
            said.append((word, spent + 1))
    elif not on:
        said.append((word, value))
    return Choice(
        phrase("odds.on", label=_label(option)) if on else _label(option),
        "/odds",
        step.player,
        Use.TOGGLE,
        arguments=_arguments(structs.replace(risk, said=tuple(said))),
    )
