"""Whom the ZM has asked for a roll, and on what terms. They hold however the risk is sent."""

from contextlib import suppress

from msgspec import Struct, structs

from sd_core.api import Refusal, Risk, Slot, Step, Survivor, term
from sd_core.api.risk import Applied
from sd_core.rules.risk.secret import is_secret


class Term(Struct, omit_defaults=True):
    word: str
    number: int | None = None
    survivor: int | None = None


class Calls(Struct):
    terms: dict[int, list[Term]] = {}
    """For each survivor who is called."""


_CALLS = Slot("stage.called", Calls)


def called(step: Step) -> list[Survivor]:
    terms = step.slot(_CALLS).terms
    return [each for each in step.campaign.survivors if each.id in terms]


def call_for(step: Step, risk: Risk) -> None:
    step.slot(_CALLS).terms[risk.survivor.id] = [
        Term(word, survivor=value.id) if isinstance(value, Survivor) else Term(word, value)
        for word, value in risk.said
        if word != "as"
    ]


def release(step: Step, survivor: Survivor) -> None:
    if step.slot(_CALLS).terms.pop(survivor.id, None) is not None:
        step.withdraw(topic_of(survivor))


def topic_of(survivor: Survivor) -> str:
    return f"call.{survivor.id}"


def who_answers(step: Step) -> Survivor:
    """For a risk that names nobody: the active survivor, unless only another is called."""
    own = [each for each in called(step) if each.in_play and step.owns(each)]
    return own[0] if len(own) == 1 and not is_secret(step) else step.active()


def on_the_zms_terms(step: Step, risk: Risk) -> Risk:
    """A secret risk answers no call. A player may add to the terms, and spend other supplies."""
    terms = [] if is_secret(step) else _standing_terms(step, risk.survivor)
    more = [t for t in terms if t not in risk.said and not (t[0] == "supplies" and risk.has(t[0]))]
    meant = structs.replace(risk, said=(*risk.said, *more))
    if more and meant.has("alone") and meant.has("with"):
        modifiers = Risk(risk.survivor, tuple(terms)).modifiers
        raise Refusal("call.other_terms", modifiers=term("modifiers", modifiers))
    return meant


def _standing_terms(step: Step, survivor: Survivor) -> list[Applied]:
    """A helper may have died since the call, or the supplies run out."""
    standing = []
    for each in step.slot(_CALLS).terms.get(survivor.id, ()):
        applied: Applied = each.word, step.campaign.find_survivor(each.survivor) or each.number
        with suppress(Refusal):
            step.pool(Risk(survivor, (applied,)))
            standing.append(applied)
    return standing
