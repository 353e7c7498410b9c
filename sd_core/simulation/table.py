"""A table on the bare engine: a campaign in memory, and the choices that are on offer."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from sd_core.api import Call, Campaign, Choice, Entry, Use, Words, plain
from sd_core.api.model import Person
from sd_core.api.risk import RollCounts
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.context import Dice, StepContext
from sd_core.engine.step.countdown import next_deadline
from sd_core.engine.step.dispatch import Result, fire, perform
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.replies import Offer, Option
from sd_core.engine.step.undo_points import UndoPoint

MOST_STEPS = 5000
"""A game that is still going after this many has stalled."""


class RuleFailed(Exception):
    """A rule raised an exception, or refused a choice that it had offered."""


class Button(Struct, frozen=True):
    """A choice, and someone who may take it."""

    option: Option
    offer: Offer
    person: Person

    @property
    def command(self) -> str:
        return self.option.command.removeprefix("/").partition(" ")[0]


class _History(list[Entry]):
    """The engine's `Past`. Nobody at this table undoes anything."""

    def entries(self, campaign: str, kinds: Sequence[str], *, rolled: bool) -> Iterator[Entry]:
        wanted = (each for each in reversed(self) if not kinds or each.kind in kinds)
        return (each for each in wanted if each.dice or not rolled)

    def entries_from(self, campaign: str, source: str) -> list[Entry]:
        return []

    def entries_by(self, campaign: str, author: int) -> Iterator[Entry]:
        return (each for each in self.entries(campaign, (), rolled=False) if each.author == author)

    def roll_counts(self, campaign: str) -> RollCounts:
        return RollCounts()

    def undo_points(self, campaign: str) -> list[UndoPoint]:
        return []


class BareTable:
    """One game. `script` holds its lines as `shotgun-diaries play` reads them."""

    def __init__(self, registry: Registry, rules: Sequence[str], dice: Dice) -> None:
        self.campaign = Campaign(id="", rules=list(rules))
        self.script: list[str] = []
        self.fired: Counter[tuple[str, str]] = Counter()
        """By rule and part."""
        self._history = _History()
        self._context = StepContext(
            registry=registry, past=self._history, dice=dice, now=0, new_id=lambda: "simulated"
        )
        self._messages: list[list[Offer]] = []
        """Those that have choices, oldest first."""
        self._taken: set[tuple[Offer, str, str]] = set()

    def say(self, person: Person, line: str) -> Result:
        context, (name, _, text) = self._context, line.removeprefix("/").partition(" ")
        context.sender, context.number = person, context.number + 1
        self.script.append(f"{person.name}: {line}")
        call = Call(name, text)
        return self._take(perform(context, self.campaign, call, addressed=True, anonymous=False))

    def wait(self, seconds: int) -> None:
        context = self._context
        self.script.append(f"@wait {seconds}s")
        until = context.now + seconds
        while (deadline := self._next_deadline()) and deadline[0] <= until:
            context.now, timer = deadline
            context.sender, context.number = None, context.number + 1
            self._take(fire(context, self.campaign, timer))
            if context.number > MOST_STEPS:
                raise RuleFailed(f"the timer {timer} keeps running out")
        context.now = until

    def panel(self, person: Person) -> list[Choice]:
        """What `/panel` would offer them."""
        self._context.sender = person
        draft = Draft(self._context, self.campaign)
        return [choice for each in draft.rules.hook.panel(step=draft) for choice in each]

    def _next_deadline(self) -> tuple[float, str] | None:
        return next_deadline(self.campaign, self._context.registry.rulebook(self.campaign.rules))

    def _take(self, result: Result) -> Result:
        if error := result.error:
            rule = self._context.registry.culprit(error, self.campaign.rules)
            raise RuleFailed(f"{rule or 'the bot'} raised {type(error).__name__}: {error}")
        self.campaign = result.campaign
        self._history += result.entries
        self.fired.update(result.effects.fired)
        self._drop(lambda offer: offer.topic in result.effects.withdrawn)
        for reply in (
            result.replies.here or result.replies.table,
            *result.replies.private.values(),
        ):
            if reply and reply.offers:
                self._messages.append(list(reply.offers))
        return result

    def press(self, button: Button) -> Result:
        option = button.option
        result = self.say(button.person, f"{option.command} {self.text(option.arguments)}".strip())
        if option.use is Use.EACH or not result.accepted:
            self._taken.add((button.offer, option.command, button.person.account))
        else:
            self._drop(lambda offer: offer is button.offer)
        return result

    def buttons(self, people: Sequence[Person], anyone: Person) -> Iterator[list[Button]]:
        """For each message, newest first, the choices that are left and want no words.

        `anyone` takes those that have no owner.
        """
        for offers in reversed(self._messages):
            yield [
                Button(option, offer, person)
                for offer in offers
                for option in offer.options
                if not option.asks
                for person in [p for p in people if p.account == option.owner] or [anyone]
                if (offer, option.command, person.account) not in self._taken
            ]

    def text(self, words: Words) -> str:
        return plain(self._context.registry.present(words, self.campaign)) if words else ""

    @property
    def state(self) -> dict[str, Any]:
        """What the rules add to the `state` of `play --json`, and who is `awaited`."""
        draft = Draft(self._context, self.campaign)
        hook = draft.rules.hook
        state = {key: v for each in hook.campaign_state(step=draft) for key, v in each.items()}
        return state | {"awaited": [p.account for each in hook.awaited(step=draft) for p in each]}

    def _drop(self, is_over: Callable[[Offer], bool]) -> None:
        kept = ([offer for offer in offers if not is_over(offer)] for offers in self._messages)
        self._messages = [offers for offers in kept if offers]
