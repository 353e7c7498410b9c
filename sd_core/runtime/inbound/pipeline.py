"""Takes one input or deadline at a time, and stores all that follows from it in one transaction."""

import logging
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter

from msgspec import Struct, field, structs

from sd_core.api import Outcome, phrase
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.countdown import next_deadline
from sd_core.engine.step.dispatch import Result, apology, culprit, fire, skip
from sd_core.ports import (
    Closed,
    Deletion,
    Edit,
    Input,
    Membership,
    Message,
    Opened,
    Press,
    Reaction,
    Receipt,
)
from sd_core.rules.parser import has_command_line
from sd_core.runtime.inbound.changes.edits import address_of_edit
from sd_core.runtime.inbound.cleaning import cleaned
from sd_core.runtime.inbound.routing import handle_change, handle_person
from sd_core.runtime.inbound.upkeep.expiry import prune, tell_of_expiry
from sd_core.runtime.inbound.upkeep.recovery import fall_back
from sd_core.runtime.inbound.upkeep.restored import tell_of_restore
from sd_core.runtime.outbound.render import answer
from sd_core.runtime.step.attached import NotFetched
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.watchdog import time_limit

log = logging.getLogger(__name__)


class Handled(Struct, frozen=True):
    """What came of one input or deadline."""

    receipt: Receipt = field(default_factory=Receipt)
    campaign: str = ""
    outcome: Outcome | None = None
    error: BaseException | None = None
    command: str = ""
    """The name of the command that ran."""
    rule: str = ""
    """The rule that is to blame for the `error`, if that is known."""
    rules: Sequence[str] = ()
    """The rules that are on in the campaign."""
    seconds: float = 0
    """How long it took, with its commit."""


class Referee:
    """Handles every input, and makes sure that each takes effect exactly once."""

    def __init__(self, store: Store, runner: StepRunner) -> None:
        self.store, self.runner = store, runner
        self.observers: list[Callable[[Handled], None]] = []
        """Each is told what came of every input and deadline, once that is stored."""

    @property
    def registry(self) -> Registry:
        return self.runner.registry

    def start(self) -> None:
        """Corrects the deadlines, in case the system clock was set back while the bot was down."""
        store, now = self.store, self.store.clock.now()
        store.crashes.open(store.folder)
        with store.transaction():
            tell_of_restore(store, self.registry)
            deadlines.refresh(store, self.registry, store.campaigns.set_after(now))
            prune(store, self.registry)

    def receive(
        self,
        said: Input,
        remember: Mapping[str, str | None] = {},
        *,
        instead: Callable[[Input], Handled] | None = None,
    ) -> Handled:
        """Raises `sqlite3.DatabaseError`, having changed nothing, if the disk or the file fails.

        Raises `NotFetched`, having changed nothing, if the input must wait for a file.
        What is done `instead` does not wait for the disk: it survives a kill, but not a power cut.
        """
        said = cleaned(said)
        store, platform = self.store, platform_of(_place_of(said))

        if isinstance(said, Message):
            store.outbox.last_said[address_of(said)] = said.ref

        def is_new() -> bool:
            store.remember(platform, remember)
            return store.note_seen(f"{platform}:{said.id}")

        return self._once(said, is_new, instead or self._route, durable=not instead)

    def release(self, number: int) -> None:
        """Runs a held input. It stays held if this raises `NotFetched`."""
        if said := self.store.held.input(number):
            self._once(said, lambda: self.store.held.remove(number), self._route)
        else:
            with self.store.transaction():
                self.store.held.remove(number)

    def next_due(self) -> float | None:
        """When `fire_next` has something to do."""
        deadline = self.store.campaigns.soonest()
        times = deadline and deadline[0], self.store.waiting.soonest()
        return min((each for each in times if each is not None), default=None)

    def fire_next(self) -> Handled | None:
        """Fires the soonest deadline, if it has come."""
        store, soonest = self.store, self.store.campaigns.soonest()
        if (expires := store.waiting.soonest()) is not None and expires <= store.clock.now():
            with store.transaction():
                for waiting in store.waiting.take_expired(store.clock.now()):
                    tell_of_expiry(store, self.registry, waiting)
            return Handled()
        if not soonest or soonest[0] > store.clock.now():
            return None
        campaign, work = soonest[1], f"deadline {soonest}"

        def stop_clock(error: Exception) -> Handled:
            log_fault(f"The clock of campaign {campaign} is stopped", error)
            store.campaigns.set_deadline(campaign, None, store.clock.now())
            return Handled(error=error, rule=self._culprit(error))

        is_fatal = store.crashes.is_fatal(work)
        return self._commit(work, lambda: self._fire(campaign, is_fatal=is_fatal), stop_clock)

    def is_command(self, said: Message) -> bool:
        """Or a post with a command in it."""
        call = parse(self.registry, self.runner.options.default_rules, said.text)
        return call is not None or has_command_line(said.text)

    def _once(
        self,
        said: Input,
        claim: Callable[[], bool],
        act: Callable[[Input], Handled],
        *,
        durable: bool = True,
    ) -> Handled:
        """`claim` returns False for an input that was handled before. It commits with `act`."""
        store, work = self.store, f"{platform_of(_place_of(said))}:{said.id}"
        if store.crashes.is_fatal(work):
            act = self._set_aside

        def step() -> Handled:
            if store.is_time_to_prune(store.clock.now()):
                prune(store, self.registry)
            return act(said) if claim() else Handled()

        def apologise(error: Exception) -> Handled:
            return self._apologise(said, error) if claim() else Handled()

        return self._commit(work, step, apologise, durable=durable)

    def _commit(
        self,
        work: str,
        step: Callable[[], Handled],
        failed: Callable[[Exception], Handled],
        *,
        durable: bool = True,
    ) -> Handled:
        """Stores all of `step`, or else all of `failed`. `work` names it across restarts."""
        store, start = self.store, perf_counter()

        def attempt() -> Handled:
            with store.transaction(durable=durable), store.crashes.during(work), time_limit():
                return step()

        try:
            try:
                handled = attempt()
            except DamagedCampaign as damaged:
                with store.transaction():
                    if not fall_back(store, self.registry, str(damaged)):
                        raise
                handled = attempt()
        except Exception as error:
            if is_store_fault(error) or isinstance(error, NotFetched):
                raise
            with store.transaction():
                handled = failed(error)
        handled = structs.replace(handled, seconds=perf_counter() - start)
        for observer in self.observers:
            observer(handled)
        return handled

    def _route(self, said: Input) -> Handled:
        if isinstance(said, Message | Press):
            return _handled(*handle_person(self.runner, said))
        handle_change(self.runner, said)
        return Handled()

    def _fire(self, campaign: str, *, is_fatal: bool) -> Handled:
        loaded = self.runner.load(campaign)
        context = self.runner.context(loaded)
        deadline = next_deadline(loaded.campaign, context.registry.rulebook(loaded.campaign.rules))
        if not deadline or deadline[0] > context.now:
            # Its rule has been uninstalled since the deadline was stored.
            deadlines.save(self.store, self.registry, loaded.stored, stepped=True)
            return Handled(campaign=campaign)
        if is_fatal:
            log.error("A deadline of campaign %s took the bot down twice: skipped.", campaign)
            result = skip(loaded.campaign, deadline[1])
        else:
            result = fire(context, loaded.campaign, deadline[1])
        return _handled(self.runner.finish(context, result))

    def _set_aside(self, said: Input) -> Handled:
        """It calls no rule, not even a parser."""
        log.error("An input from %s took the bot down twice, and is set aside.", _place_of(said))
        if isinstance(said, Message | Press):
            answer(self.store, self.registry, said, phrase("fault.set_aside"))
        return Handled(Receipt(accepted=False))

    def _apologise(self, said: Input, error: Exception) -> Handled:
        rule = self._culprit(error)
        words = apology(error, rule)
        if isinstance(error, DamagedCampaign):
            words = phrase("fault.damaged", campaign=str(error))
            log.error("Campaign %s cannot be read. Restore a backup, or forget it.", error)
        else:
            where = f" in the rule {rule}" if rule else ""
            log_fault(f"An input from {_place_of(said)} failed{where}", error)
        if not (isinstance(said, Press) or (isinstance(said, Message) and self.is_command(said))):
            return Handled(error=error, rule=rule)
        answer(self.store, self.registry, said, words)
        return Handled(Receipt(accepted=False), error=error, rule=rule)

    def _culprit(self, error: Exception) -> str:
        installed = self.registry.installed
        return next(filter(None, (culprit(self.registry, error, [n]) for n in installed)), "")


def _handled(result: Result, notice: str = "") -> Handled:
    return Handled(
        Receipt(result.accepted, notice),
        result.campaign.id,
        result.outcome,
        result.error,
        result.command,
        result.rule,
        result.campaign.rules,
    )


def _place_of(said: Input) -> str:
    match said:
        case Message() | Press():
            return address_of(said)
        case Edit() | Deletion():
            return address_of_edit(said)
        case Opened():
            return said.place.id
    return said.room if isinstance(said, Closed | Membership | Reaction) else said.old
