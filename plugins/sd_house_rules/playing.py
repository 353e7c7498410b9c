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


def hooks_for(rule: Rule) -> list[object]:
    """Only those that it needs, since each is called in every step."""
    needed = [
        (Triggers, rule.triggers),
        (Modifiers, rule.modifiers),
        (Counting, rule.gear or rule.types or rule.explode),
        (Offers, rule.actions),
    ]
    return [hooks(rule) for hooks, parts in needed if parts]


class Triggers:
    def __init__(self, rule: Rule) -> None:
        self._name = rule.name
        self._by_cause: dict[object, list[Consequence]] = {}
        """By the class of the event, or the name of the counter."""
        for trigger in rule.triggers:
            counters = [counter.name for counter in trigger.consequence.condition.counters]
            for cause in counters if trigger.on == "counter" else [OCCASIONS[trigger.on]]:
                self._by_cause.setdefault(cause, []).append(trigger.consequence)

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        if not isinstance(event, SessionBegan):
            self._pull(step, event)

    @hookimpl(specname="react", trylast=True)
    def react_once_supplies_are_rolled(self, step: Step, event: Event) -> None:
        if isinstance(event, SessionBegan):
            self._pull(step, event)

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
                follow(self._name, consequence, here, here)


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


class Modifiers:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule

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


class Counting:
    """Notes the firing of the parts that the game itself plays, for `simulate`."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    @hookimpl(trylast=True)
    def modify_pool(self, step: Step, pool: Pool) -> None:
        if counted := pool.counted_gear:
            used = (each for each in self._rule.gear if step.rules.gear[each.word] in counted)
            pool.fired += [(self._rule.name, f"gear.{each.word}") for each in used]

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        rule, parts = self._rule, []
        if rule.explode and isinstance(event, RiskTaken | ShelterSought) and 6 in event.faces:
            parts.append("dice.explode")
        if isinstance(event, Joined):
            kind = step.campaign.survivor(event.survivor).type
            parts += [f"types.{each.name}" for each in rule.types if each.name == kind]
        step.fired += [(rule.name, part) for part in parts]


class Offers:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    @hookimpl
    def panel(self, step: Step) -> list[Choice]:
        return actions.choices(step, self._rule)
