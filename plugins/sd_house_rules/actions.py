"""An action is a command, and a choice where it can be taken."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from msgspec import Struct

from sd_core.api import (
    Ask,
    Choice,
    Command,
    Refusal,
    Situation,
    Step,
    Survivor,
    Use,
    When,
    Words,
    brief,
    command,
    phrase,
    require_present,
)
from sd_house_rules.consequences import follow
from sd_house_rules.rule import Action, Rule

_LONGEST_LABEL = 60
_MOST_CHOICES = 10


def commands_of(rule: Rule) -> list[Command]:
    """An action of two words extends a command that lists all of its like, in any rule."""
    words = [action.word for action in rule.actions]
    firsts = dict.fromkeys(word.partition(" ")[0] for word in words)
    lists = [_command(word, "", _ListActions(word)) for word in firsts if word not in words]
    return lists + [_command(a.word, "[NAME]", partial(_take, rule, a)) for a in rule.actions]


def _command(name: str, usage: str, run: Callable[[Step, str], None]) -> Command:
    aliases = [name.replace("_", "-")] if "_" in name else []
    return command(name, usage, when=When.SESSION, private=False, aliases=aliases)(run)


class _ListActions(Struct, frozen=True):
    """Two for one word are equal, so the rules that bring them do not clash."""

    word: str

    def __call__(self, step: Step, text: str) -> None:
        names = dict.fromkeys(each.name for each in step.rules.commands.values())
        raise Ask(
            phrase("house.which"),
            (
                Choice(_label(step, name), f"/{name}", step.player)
                for name in names
                if name.startswith(f"{self.word} ")
            ),
        )


def help_key(word: str) -> str:
    return "commands." + word.replace(" ", "_")


def _label(step: Step, word: str) -> Words:
    return brief(step.wording(help_key(word)) or word, _LONGEST_LABEL)


def _take(rule: Rule, action: Action, step: Step, text: str) -> None:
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
    return list(islice(offers, _MOST_CHOICES))


def _choices(step: Step, action: Action, taker: Survivor) -> Iterator[Choice]:
    consequence, effects = action.consequence, action.consequence.effects
    if not all(price.fits(Situation(step, [taker])) for price in consequence.costs):
        return
    label = _label(step, action.word)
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
