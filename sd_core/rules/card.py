"""The card: a pool with its exact odds, and toggles that each stand for another `/odds`."""

from collections.abc import Iterator, Sequence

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
    lines,
    phrase,
    seeking_group,
)
from sd_core.api.risk import Applied
from sd_core.api.words import percent
from sd_core.rules.modifiers import read_risk
from sd_core.rules.pools import pool_for, spell_out

_MOST_TOGGLES = 18
_MOST_SUPPLIES = 5
_LATEST_TRUTHS = 6


@command("odds", "[MODIFIERS]", examples=["/odds", "/odds gun, with Rex"])
def odds(step: Step, text: str) -> None:
    show_card(step, read_risk(step, text))


@command("odds shelter")
def shelter_odds(step: Step, text: str) -> None:
    search = Search(step, step.campaign.present(seeking_group(step, looking=False)))
    step.answer(phrase("odds.shelter", terms=search.terms))


def chance_of_a_hit(pool: Pool) -> str:
    return percent(pool.chance(Outcome.SUCCESS, Outcome.FEAR))


def show_card(step: Step, risk: Risk) -> None:
    pool = pool_for(step, risk)
    words = lines(
        _headline(risk, pool),
        spell_out(risk, pool),
        phrase("odds.needless") if pool.needless else "",
    )
    if not step.campaign.in_session:
        step.answer(words)
        return
    line = f"/risk {risk.modifiers or 'plain'}"
    roll = f"{line}: {risk.description}" if risk.description else line
    choices = [
        Choice(phrase("odds.roll"), roll, step.player),
        Choice(phrase("odds.describe"), f"{line}:", step.player, asks=phrase("odds.what")),
        *(_toggle(step, risk, pool, option) for option in _options(step, risk)[:_MOST_TOGGLES]),
    ]
    step.answer(words, choices)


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
            pool = pool_for(step, Risk(risk.survivor, said))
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
    # What cannot stand beside it gives way.
    rivals = {"alone": ["with"], "with": ["alone"], "truth": []}.get(word, [word])
    rivals += list(step.rules.gear) if word in step.rules.gear else []
    said = [each for each in risk.said if each != option and each[0] not in rivals]
    if word == "supplies":
        spent = sum(risk.numbers(word))
        on, option = spent > 0, (word, spent or 1)
        if spent < _MOST_SUPPLIES and (not spent or pool.total_cost < step.campaign.supplies):
            said.append((word, spent + 1))
    elif not on:
        said.append((word, value))
    label = structs.replace(risk, said=(option,)).modifiers
    line = f"/odds {structs.replace(risk, said=tuple(said)).modifiers or 'plain'}"
    return Choice(
        phrase("odds.on", label=label) if on else label,
        f"{line}: {risk.description}" if risk.description else line,
        step.player,
        Use.TOGGLE,
    )
