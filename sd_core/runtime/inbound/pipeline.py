"""Takes one input or deadline at a time, and stores all that follows from it in one transaction."""

import logging
from collections.abc import Callable, Mapping

from msgspec import Struct, field

from sd_core.api import Outcome, Words, phrase
from sd_core.engine.countdown import next_deadline
from sd_core.engine.dispatch import Result, fire
from sd_core.engine.registry import Registry
from sd_core.ports import (
    Closed,
    Deletion,
    Edit,
    Input,
    Message,
    Moved,
    Opened,
    Press,
    Receipt,
    Room,
)
from sd_core.runtime.inbound import which_campaign
from sd_core.runtime.inbound.cleaning import cleaned
from sd_core.runtime.inbound.edits import address_of_edit, handle_edit
from sd_core.runtime.inbound.messages import handle_message, run_command
from sd_core.runtime.inbound.presses import take_choice
from sd_core.runtime.inbound.welcome import warn_of_new_encryption, welcome
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.letters import ReplyLetter
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.logs import log_fault
from sd_core.text import plain

log = logging.getLogger(__name__)


class Handled(Struct, frozen=True):
    """What came of one input or deadline."""

    receipt: Receipt = field(default_factory=Receipt)
    campaign: str = ""
    outcome: Outcome | None = None
    error: BaseException | None = None
    command: str = ""
    """The name of the command that ran."""


class Referee:
    """The way in for every input. It sees to it that each takes effect exactly once."""

    def __init__(self, store: Store, runner: StepRunner) -> None:
        self.store, self.runner = store, runner

    @property
    def registry(self) -> Registry:
        return self.runner.options.registry

    def start(self) -> None:
        """Corrects the deadlines, in case the system clock was set back while the bot was down."""
        store, now = self.store, self.store.clock.now()
        with store.transaction():
            deadlines.refresh(store, self.registry, store.campaigns.set_after(now))
            store.prune(now)

    def receive(
        self,
        said: Input,
        remember: Mapping[str, str | None] = {},
        *,
        instead: Callable[[Input], Handled] | None = None,
    ) -> Handled:
        """Raises `sqlite3.DatabaseError`, having changed nothing, if the disk or the file fails."""
        store, platform = self.store, platform_of(_place_of(said))

        def is_new() -> bool:
            store.remember(platform, remember)
            return store.note_seen(f"{platform}:{said.id}")

        return self._once(said, is_new, instead or self._route)

    def release(self, address: str) -> None:
        """Runs the next held command of that address."""
        if first := self.store.held.first(address):
            number, said = first
            self._once(said, lambda: self.store.held.remove(number), self._route)

    def fire_next(self) -> Handled | None:
        """Fires the soonest deadline, if it has come."""
        store, soonest = self.store, self.store.campaigns.soonest()
        if not soonest or soonest[0] > store.clock.now():
            return None
        try:
            with store.transaction():
                return self._fire(soonest[1])
        except Exception as error:
            if is_store_fault(error):
                raise
            log_fault(f"The clock of campaign {soonest[1]} is stopped", error)
            with store.transaction():
                store.campaigns.set_deadline(soonest[1], None, store.clock.now())
            return Handled(error=error)

    def is_command(self, said: Message) -> bool:
        return parse(self.registry, self.runner.options.default_rules, said.text) is not None

    def _once(
        self, said: Input, claim: Callable[[], bool], act: Callable[[Input], Handled]
    ) -> Handled:
        """`claim` returns False for an input that was handled before. It commits with `act`."""
        try:
            with self.store.transaction():
                handled = act(cleaned(said)) if claim() else Handled()
                self.store.prune_now_and_then(self.store.clock.now())
                return handled
        except Exception as error:
            if is_store_fault(error):
                raise
            with self.store.transaction():
                return self._apologise(said, error) if claim() else Handled()

    def _route(self, said: Input) -> Handled:
        store, runner = self.store, self.runner
        match said:
            case Message() | Press():
                return self._from_a_person(said)
            case Edit() | Deletion():
                handle_edit(store, runner, said)
            case Opened():
                self._opened(said)
            case Closed():
                log.info("Left %s.", said.room)
                deadlines.close_address(store, self.registry, said.room, alone=said.alone)
            case Moved() if said.old != said.new:
                store.rooms.move(said.old, said.new)
                deadlines.open_address(store, self.registry, said.new)
        return Handled()

    def _from_a_person(self, said: Message | Press) -> Handled:
        store, runner, address = self.store, self.runner, address_of(said)
        # Whatever comes from an address shows that the bot can be reached there again.
        if store.rooms.is_closed(address):
            deadlines.open_address(store, self.registry, address)
        if said.room:
            warn_of_new_encryption(store, runner.options, said.room)
        notice = ""
        if isinstance(said, Message):
            result = handle_message(store, runner, said)
        else:
            taken = take_choice(store, runner, said, said.token)
            result = taken.result
            notice = plain(
                Renderer(store, self.registry, address, result.campaign).text(taken.notice)
            )
        if waiting := which_campaign.waiting_for(store, said.sender.id, result):
            loaded = runner.load(result.campaign.id)
            if call := parse(self.registry, loaded.campaign.rules, waiting.text):
                result = run_command(runner, waiting, loaded, call) or result
        return _handled(result, notice)

    def _opened(self, opened: Opened) -> None:
        store, place = self.store, opened.place
        deadlines.open_address(store, self.registry, place.id)
        if isinstance(place, Room):
            warn_of_new_encryption(store, self.runner.options, place)
            store.outbox.refresh_board(place.id, urgent=True)
        if opened.quiet:
            return
        if isinstance(place, Room):
            log.info("Joined %s.", place.id)
        welcome(store, self.runner, opened)

    def _fire(self, campaign: str) -> Handled:
        loaded = self.runner.load(campaign)
        context = self.runner.context(loaded)
        deadline = next_deadline(loaded.campaign, self.registry.rulebook(loaded.campaign.rules))
        if not deadline or deadline[0] > context.now:
            # Its rule has been uninstalled since the deadline was stored.
            deadlines.save(self.store, self.registry, loaded.stored, stepped=True)
            return Handled(campaign=campaign)
        result = fire(context, loaded.campaign, deadline[1])
        return _handled(self.runner.finish(context, loaded, result))

    def _apologise(self, said: Input, error: Exception) -> Handled:
        words: Words = phrase("fault.bot")
        if isinstance(error, DamagedCampaign):
            words = phrase("fault.damaged", campaign=str(error))
            log.error("Campaign %s cannot be read. Restore a backup, or forget it.", error)
        else:
            log_fault(f"An input from {_place_of(said)} failed", error)
        if not (isinstance(said, Press) or (isinstance(said, Message) and self.is_command(said))):
            return Handled(error=error)
        text = Renderer(self.store, self.registry, address_of(said)).text(words)
        self.store.outbox.add(address_of(said), ReplyLetter(text=text, private=not said.room))
        return Handled(Receipt(accepted=False), error=error)


def _handled(result: Result, notice: str = "") -> Handled:
    receipt = Receipt(result.accepted, notice)
    return Handled(receipt, result.campaign.id, result.outcome, result.error, result.command)


def _place_of(said: Input) -> str:
    match said:
        case Message() | Press():
            return address_of(said)
        case Edit() | Deletion():
            return address_of_edit(said)
        case Opened():
            return said.place.id
    return said.room if isinstance(said, Closed) else said.old
