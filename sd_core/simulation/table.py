"""A table on the bare engine: a campaign in memory, and the choices that are on offer."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from sd_core.api import Call, Campaign, Entry, Use, Words, plain
from sd_core.api.model import Person
from sd_core.api.risk import RollCounts
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.context import Dice, StepContext
from sd_core.engine.step.dispatch import Result, perform
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.replies import Offer, Option
from sd_core.engine.step.undo_points import UndoPoint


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
        result = perform(context, self.campaign, Call(name, text), addressed=True, anonymous=False)
        if error := result.error:
            rule = context.registry.culprit(error, self.campaign.rules)
            raise RuleFailed(f"{rule or 'the bot'} raised {type(error).__name__}: {error}")
        self.campaign = result.campaign
        self._history += result.entries
        self._drop(lambda offer: offer.topic in result.effects.withdrawn)
        if result.replies.here and result.replies.here.offers:
            self._messages.append(list(result.replies.here.offers))
        return result

    def press(self, button: Button) -> Result:
        option = button.option
        if option.use is Use.EACH:
            self._taken.add((button.offer, option.command, button.person.account))
        else:
            self._drop(lambda offer: offer is button.offer)
        return self.say(button.person, f"{option.command} {self.text(option.arguments)}".strip())

    def buttons(self, people: Sequence[Person]) -> Iterator[list[Button]]:
        """For each message, newest first, the choices that are left and want no words."""
        for offers in reversed(self._messages):
            yield [
                Button(option, offer, person)
                for offer in offers
                for option in offer.options
                if not option.asks
                for person in [p for p in people if p.account == option.owner] or people[:1]
                if (offer, option.command, person.account) not in self._taken
            ]

    def text(self, words: Words) -> str:
        return plain(self._context.registry.present(words, self.campaign)) if words else ""

    @property
    def scene(self) -> str | None:
        """The `state.scene` of `play --json`."""
        draft = Draft(self._context, self.campaign)
        states = draft.rules.hook.campaign_state(step=draft)
        return next((state["scene"] for state in states if "scene" in state), None)

    def _drop(self, is_over: Callable[[Offer], bool]) -> None:
        kept = ([offer for offer in offers if not is_over(offer)] for offers in self._messages)
        self._messages = [offers for offers in kept if offers]
