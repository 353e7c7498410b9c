"""Runs one house rule's triggers."""

from collections.abc import Sequence

from sd_core.api import (
    MOST_FEAR,
    TABLE,
    AttackBegan,
    Breached,
    Campaign,
    DiaryWritten,
    Died,
    Event,
    FearChecked,
    RiskTaken,
    ShelterSought,
    Step,
    Survivor,
    Ticked,
    Words,
    hookimpl,
    joined,
    named,
    phrase,
    term,
    try_the_walls,
    within_ranks,
    written,
)
from sd_house_rules.form import Condition, Effects, Occasion, Trigger

_EVENTS: dict[Occasion, type[Event]] = {
    "risk": RiskTaken,
    "shelter": ShelterSought,
    "tick": Ticked,
    "attack": AttackBegan,
    "breach": Breached,
    "death": Died,
    "fear": FearChecked,
    "diary": DiaryWritten,
}


class Triggers:
    def __init__(self, rule: str, triggers: Sequence[Trigger]) -> None:
        self._rule = rule
        self._by_event: dict[type[Event], list[Trigger]] = {}
        for trigger in triggers:
            self._by_event.setdefault(_EVENTS[trigger.on], []).append(trigger)

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        for trigger in self._by_event.get(type(event), ()):
            # An effect is announced, and only what follows from a risk is as secret as its cause.
            may_tell = event in step.events or isinstance(event, RiskTaken)
            if not (may_tell and _meets(event, trigger.condition)):
                continue
            wanted = trigger.condition.type
            concerned = [s for s in _concerned(step.campaign, event) if wanted in (None, s.type)]
            if concerned or not wanted:
                self._run(step, trigger, concerned)

    def _run(self, step: Step, trigger: Trigger, concerned: Sequence[Survivor]) -> None:
        before = step.campaign.tally
        changes = _apply(step.campaign, trigger.then, concerned)
        said = trigger.say and written(trigger.say, name=joined(map(named, concerned), ", "))
        if changes or said:
            what = joined([said, joined(changes, ", ")], " ")
            step.announce(
                phrase("house.pulled", rule=term("rule", self._rule), what=what), to=TABLE
            )
        after = step.campaign.tally
        if (after.clock, after.security) != (before.clock, before.security):
            try_the_walls(step)


def _meets(event: Event, condition: Condition) -> bool:
    if isinstance(event, RiskTaken):
        # A risk with no roll spends nothing and makes no noise, unless the rule asks for it.
        happened = event.outcome == condition.outcome if condition.outcome else bool(event.faces)
        return happened and (not condition.gear or condition.gear in event.gear)
    return not isinstance(event, ShelterSought) or condition.outcome in (None, event.outcome)


def _concerned(campaign: Campaign, event: Event) -> list[Survivor]:
    match event:
        case RiskTaken() | Died() | FearChecked() | DiaryWritten():
            return [campaign.survivor(event.survivor)]
        case ShelterSought(seekers=numbers) | Breached(caught=numbers):
            return [campaign.survivor(number) for number in numbers]
    return campaign.present()


def _apply(campaign: Campaign, effects: Effects, concerned: Sequence[Survivor]) -> list[Words]:
    """Stays within the game's ranges, and returns what really changed."""
    changes: list[Words] = []
    for holder, what in (
        (campaign, "clock"),
        (campaign, "supplies"),
        (campaign.sanctuary, "security"),
    ):
        if holder:
            old = getattr(holder, what)
            if (new := within_ranks(old + getattr(effects, what))) != old:
                setattr(holder, what, new)
                changes.append(phrase(f"house.{what}", shift=f"{new - old:+}"))
    for survivor in concerned:
        fear = max(1, min(survivor.fear + effects.fear, MOST_FEAR))
        if survivor.alive and fear != survivor.fear:
            survivor.fear = fear
            changes.append(phrase("house.fear", name=survivor, fear=fear))
    return changes
