"""Gear is made from a supply, and then belongs to its maker."""

from dataclasses import dataclass, field

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Event,
    Pool,
    Reader,
    Refusal,
    Risk,
    RiskRevised,
    RiskTaken,
    Setting,
    Slot,
    Step,
    Survivor,
    Who,
    Words,
    command,
    hookimpl,
    joined,
    named,
    phrase,
    term,
)

KINDS = ("tool", "melee", "gun")
GEAR_LASTS = Setting[bool]("gear_lasts", True)


@dataclass
class Packs:
    owned: dict[int, list[str]] = field(default_factory=dict)


PACKS = Slot("forum.gear", Packs)


def gear_of(step: Step, survivor: Survivor) -> list[str]:
    return step.slot(PACKS).owned.get(survivor.id, [])


@hookimpl(trylast=True)
def modify_pool(step: Step, risk: Risk, pool: Pool) -> None:
    """Last, so that nobody pays for gear that another rule has made useless."""
    if not pool.gear:
        return
    owned = gear_of(step, risk.survivor)
    pool.gear.sort(key=lambda gear: gear.word not in owned)
    if (best := pool.best_gear) and best.word in KINDS and best.word not in owned:
        pool.cost += 1
        pool.notes.append(phrase("forum.made"))


@hookimpl
def react(step: Step, event: Event) -> None:
    if not isinstance(event, RiskTaken | RiskRevised):
        return
    if event.used in KINDS and step.setting(GEAR_LASTS):
        owned = step.slot(PACKS).owned.setdefault(event.survivor, [])
        if event.used not in owned:
            owned.append(event.used)
            survivor = step.campaign.survivor(event.survivor)
            if survivor.alive:
                tip = phrase("forum.keeps", name=survivor, gear=term("gear", event.used))
                step.announce(tip, to=TABLE, aside=True)


@command("fix gear", "NAME KINDS|none", who=Who.ZM, examples=["/fix gear Rex none"])
def fix_gear(step: Step, text: str) -> None:
    survivor, value = step.survivor_and_value(text, "/fix gear", step.campaign.living())
    reader, vocabulary, words = Reader(value), step.vocabulary, []
    while reader:
        if not vocabulary.means(word := vocabulary.take("gear", reader), "and"):
            words.append("none" if vocabulary.means(word, "none") else word)
    if not words:
        choices = [
            Choice(_in_words([kind]), "/fix gear", arguments=joined([named(survivor), kind], ": "))
            for kind in (*KINDS, "none")
        ]
        raise Ask(phrase("forum.which_gear", name=survivor), choices)
    typed = [step.rules.gear[word].word if word in step.rules.gear else word for word in words]
    if typed != ["none"] and not set(typed) <= set(KINDS):
        raise Refusal("forum.unknown_gear", typed=value[:40], name=survivor)
    kinds = [kind for kind in KINDS if kind in typed]
    result = phrase("forum.gear_is", name=survivor, gear=_in_words(kinds or ["none"]))
    if set(kinds) == set(gear_of(step, survivor)):
        step.answer(result)
        return
    step.slot(PACKS).owned[survivor.id] = kinds
    step.announce(result, to=TABLE, aside=True)


@hookimpl
def sheet_notes(step: Step, survivor: Survivor) -> Words | None:
    owned = gear_of(step, survivor)
    return phrase("forum.gear", gear=_in_words(owned)) if owned else None


@hookimpl
def traits(step: Step, survivor: Survivor) -> list[str]:
    return gear_of(step, survivor)


@hookimpl
def survivor_state(step: Step, survivor: Survivor) -> dict[str, list[str]]:
    return {"gear": gear_of(step, survivor)}


def _in_words(kinds: list[str]) -> Words:
    return joined((term("gear" if kind in KINDS else "value", kind) for kind in kinds), ", ")
