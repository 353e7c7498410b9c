"""The hooks through which one house rule is played."""

from sd_core.api import (
    Breached,
    Campaign,
    Choice,
    CounterChanged,
    Event,
    Joined,
    Outcome,
    Pool,
    Risk,
    RiskTaken,
    SessionBegan,
    ShelterSought,
    Situation,
    Step,
    Survivor,
    hookimpl,
    phrase,
    term,
)
from sd_house_rules import actions
from sd_house_rules.consequences import follow
from sd_house_rules.form import MOST_DICE
from sd_house_rules.rule import OCCASIONS, Consequence, Rule


class Hooks:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._by_cause: dict[object, list[Consequence]] = {}
        """By the class of the event, or the name of the counter."""
        for trigger in rule.triggers:
            counters = [counter.name for counter in trigger.consequence.condition.counters]
            for cause in counters if trigger.on == "counter" else [OCCASIONS[trigger.on]]:
                self._by_cause.setdefault(cause, []).append(trigger.consequence)

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        self._count(step, event)
        if not isinstance(event, SessionBegan):
            self._pull(step, event)

    @hookimpl(specname="react", trylast=True)
    def react_once_supplies_are_rolled(self, step: Step, event: Event) -> None:
        if isinstance(event, SessionBegan):
            self._pull(step, event)

    @hookimpl(trylast=True)
    def modify_pool(self, step: Step, risk: Risk, pool: Pool) -> None:
        """Last, so that it sees the gear that other rules have left."""
        here = Situation(step, [risk.survivor], [gear.word for gear in pool.gear])
        name, dice = self._rule.name, 0
        for modifier in self._rule.modifiers:
            if modifier.condition.holds(here):
                dice += modifier.dice
                if modifier.hits_on and (modifier.overrides or modifier.hits_on < pool.hits_on):
                    pool.fixed_hits_on = modifier.hits_on
                pool.fired.append((name, modifier.key))
        if dice := max(-MOST_DICE, min(dice, MOST_DICE)):
            pool.add(dice, phrase("house.dice", dice=abs(dice), rule=term("rule", name)))
        used = (each for each in self._rule.gear if step.rules.gear[each.word] in pool.counted_gear)
        pool.fired += [(name, f"gear.{each.word}") for each in used]

    @hookimpl
    def panel(self, step: Step) -> list[Choice]:
        return actions.choices(step, self._rule)

    def _count(self, step: Step, event: Event) -> None:
        """Notes the firing of the parts that the game itself plays, for `simulate`."""
        rule = self._rule
        if rule.explode and isinstance(event, RiskTaken | ShelterSought) and 6 in event.faces:
            step.fired.append((rule.name, "dice.explode"))
        if isinstance(event, Joined):
            kind = step.campaign.survivor(event.survivor).type
            step.fired += [(rule.name, f"types.{t.name}") for t in rule.types if t.name == kind]

    def _pull(self, step: Step, event: Event) -> None:
        cause = event.counter if isinstance(event, CounterChanged) else type(event)
        # An effect is announced, and only what follows from a risk is as secret as its cause.
        if cause not in self._by_cause or not (
            isinstance(event, RiskTaken | CounterChanged) or event in step.events
        ):
            return
        for consequence in self._by_cause[cause]:
            here = _situation(step, event)
            if _is_passed_over(event, consequence):
                continue
            if (concerned := consequence.condition.met_by(here)) is None:
                continue
            here.concerned = concerned
            if all(price.fits(here) for price in consequence.costs):
                follow(self._rule.name, consequence, here, here)


def _is_passed_over(event: Event, consequence: Consequence) -> bool:
    """A risk with no roll spends nothing and makes no noise, unless the rule asks for it."""
    if isinstance(event, RiskTaken) and event.outcome in (Outcome.NO_ROLL, Outcome.NO_DICE):
        return not consequence.condition.tests_outcome
    return False


def _situation(step: Step, event: Event) -> Situation:
    here = Situation(step, _concerned(step.campaign, event))
    if isinstance(event, RiskTaken | ShelterSought):
        here.outcome, here.faces, here.hits_on = event.outcome, event.faces, event.hits_on
        here.gear = event.gear if isinstance(event, RiskTaken) else ()
    return here


def _concerned(campaign: Campaign, event: Event) -> list[Survivor]:
    if isinstance(event, ShelterSought | Breached):
        numbers = event.caught if isinstance(event, Breached) else event.seekers
        return [campaign.survivor(number) for number in numbers]
    number = getattr(event, "survivor", None)
    return [campaign.survivor(number)] if number else campaign.present()
