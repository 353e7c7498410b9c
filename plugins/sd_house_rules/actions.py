"""An action is a command, and a choice where it can be taken."""

from collections.abc import Iterator
from functools import partial

from sd_core.api import (
    Choice,
    Command,
    Refusal,
    Situation,
    Step,
    Survivor,
    Use,
    When,
    brief,
    command,
    phrase,
    require_present,
)
from sd_house_rules.consequences import follow
from sd_house_rules.rule import Action, Rule

_LONGEST_LABEL = 60
_MOST_CHOICES = 10


def command_for(rule: Rule, action: Action) -> Command:
    aliases = [action.word.replace("_", "-")] if "_" in action.word else []

    @command(action.word, "[NAME]", when=When.SESSION, private=False, aliases=aliases)
    def take(step: Step, text: str) -> None:
        _take(step, rule, action, text)

    return take


def _take(step: Step, rule: Rule, action: Action, text: str) -> None:
    taker, target = _who(step, action, text)
    here, payers = Situation(step, [target]), Situation(step, [taker])
    consequence = action.consequence
    if not consequence.condition.holds(here):
        condition = consequence.condition.describe()
        raise Refusal("house.only_if", line=f"/{action.word}", condition=condition)
    for price in consequence.costs:
        price.require(payers)
    told = len(step.events)
    follow(rule.name, consequence, here, payers)
    if len(step.events) == told:
        step.answer(phrase("house.taken", name=target, line=f"/{action.word}"))


def _who(step: Step, action: Action, text: str) -> tuple[Survivor, Survivor]:
    """Who takes it and pays, and whom it concerns."""
    campaign, player = step.campaign, step.player
    if text or step.given or (step.is_zm and not (player and player.active)):
        target, _ = step.survivor(text, f"/{action.word}", campaign.present())
    else:
        target = (action.others and step.replied_to) or step.active()
    if not (step.is_zm or step.owns(target) or action.others):
        raise Refusal("who.not_yours", name=target)
    taker = step.active() if action.others and not step.is_zm else target
    require_present(campaign, taker)
    require_present(campaign, target)
    if taker.group != target.group:
        raise Refusal("house.apart", name=taker, other=target)
    return taker, target


def choices(step: Step, rule: Rule) -> list[Choice]:
    """Those that the sender's survivor can take now, and that would do something."""
    campaign, player = step.campaign, step.player
    taker = campaign.find_survivor(player.active) if player and campaign.in_session else None
    if step.private or taker not in campaign.present() or not taker:
        return []
    offers = (each for action in rule.actions for each in _choices(step, action, taker))
    return [each for _, each in zip(range(_MOST_CHOICES), offers, strict=False)]


def _choices(step: Step, action: Action, taker: Survivor) -> Iterator[Choice]:
    consequence, effects = action.consequence, action.consequence.effects
    if not all(price.fits(Situation(step, [taker])) for price in consequence.costs):
        return
    label = brief(step.wording(f"commands.{action.word}") or action.word, _LONGEST_LABEL)
    offer = partial(Choice, command=f"/{action.word}", owner=step.player, use=Use.ONCE)
    for target in [taker, *(step.campaign.companions(taker) if action.others else ())]:
        here = Situation(step, [target])
        if consequence.condition.holds(here) and (
            not effects or any(e.fits(here) for e in effects)
        ):
            if target is taker:
                yield offer(label)
            else:
                yield offer(phrase("house.for", label=label, name=target), arguments=target)
