"""Takes one input or deadline at a time, and stores all that follows from it in one transaction."""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct, field

from sd_core.api import Outcome, Words, phrase
from sd_core.engine.countdown import next_deadline
from sd_core.engine.dispatch import Result, fire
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
from sd_core.runtime import steps
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.choosing import Choosing
from sd_core.runtime.hearing import Hearing
from sd_core.runtime.keys import new_key
from sd_core.runtime.logs import log_fault
from sd_core.runtime.seating import Seating
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.outbox import Letter
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.visit import address_of
from sd_core.runtime.welcome import welcome
from sd_core.text import plain

log = logging.getLogger(__name__)


class Handled(Struct, frozen=True):
    receipt: Receipt = field(default_factory=Receipt)
    campaign: str = ""
    outcome: Outcome | None = None
    error: Exception | None = None


class Referee(Seating):
    def start(self) -> None:
        """Puts right what a system clock that was set back has done to the deadlines."""
        with self.store.transaction():
            for campaign in self.store.campaigns.set_after(self.clock.now()):
                self._rewind(campaign)
            self.store.prune(self.clock.now())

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
        """Runs the held command whose turn it is there."""
        if first := self.store.held.first(address):
            number, said = first
            self._once(said, lambda: self.store.held.remove(number), self._route)

    def fire_next(self) -> Handled | None:
        """Fires the soonest deadline, if it has come."""
        soonest = self.store.campaigns.soonest()
        if not soonest or soonest[0] > self.clock.now():
            return None
        try:
            with self.store.transaction():
                return self._fire(soonest[1])
        except Exception as error:
            if is_store_fault(error):
                raise
            log_fault(f"The clock of campaign {soonest[1]} is stopped", error)
            with self.store.transaction():
                self.store.campaigns.set_deadline(soonest[1], None, self.clock.now())
            return Handled(error=error)

    def close(self, address: str) -> None:
        self.store.rooms.close(address)
        for campaign in self.store.rooms.campaigns_under(address):
            self._rewind(campaign)

    def _once(
        self, said: Input, claim: Callable[[], bool], act: Callable[[Input], Handled]
    ) -> Handled:
        """`claim` is false for what has been dealt with, and is stored with what `act` does."""
        try:
            with self.store.transaction():
                handled = act(_encodable(said)) if claim() else Handled()
                self.store.prune_now_and_then(self.clock.now())
                return handled
        except Exception as error:
            if is_store_fault(error):
                raise
            with self.store.transaction():
                return self._own_up(said, error) if claim() else Handled()

    def _route(self, said: Input) -> Handled:
        match said:
            case Message():
                self._open(address_of(said))
                return self._handled(said, Hearing(self, said).hear())
            case Press():
                self._open(address_of(said))
                return self._handled(said, Choosing(self, said).take(said.token))
            case Edit() | Deletion():
                self._revise(said)
            case Opened():
                self._open(said.place.id, surely=True)
                if said.quiet:
                    self.store.outbox.stale_boards.add(said.place.id)
                else:
                    welcome(self, said)
            case Closed():
                self.close(said.room)
            case Moved() if said.old != said.new:
                self.store.rooms.move(said.old, said.new)
                self._open(said.new, surely=True)
        return Handled()

    def _revise(self, said: Edit | Deletion) -> None:
        if isinstance(said, Edit):
            self.store.codes.void("iam", plain(said.text))
        if isinstance(said.room, Room) and (loaded := self.load_in(said.room)).id:
            relay = Relay(self.store, self.config.library, loaded.campaign, said.room)
            if isinstance(said, Edit):
                relay.edit(said)
            else:
                relay.delete(said)

    def _fire(self, campaign: str) -> Handled:
        loaded = self.load(campaign)
        visit = self.scene(loaded)
        deadline = next_deadline(loaded.campaign, visit.library.rulebook(loaded.campaign.rules))
        if not deadline or deadline[0] > visit.now:
            # Its rule has been uninstalled since the deadline was noted.
            loaded.save(self.store, visit.library, visit.now, stepped=True)
            return Handled(campaign=campaign)
        result = fire(visit, loaded.campaign, deadline[1])
        steps.record(visit, loaded, result)
        steps.post(visit, result)
        return self._handled(None, result)

    def _handled(self, said: Message | Press | None, result: Result) -> Handled:
        here, campaign = result.replies.here, result.campaign
        notice = plain(here.text) if here and isinstance(said, Press) else ""
        if result.accepted and not result.redrawn:
            notice = ""
        return Handled(Receipt(result.accepted, notice), campaign.id, result.outcome, result.error)

    def _open(self, address: str, *, surely: bool = False) -> None:
        """Whatever comes from an address shows that the bot is there."""
        store = self.store
        if surely or store.rooms.is_closed(address):
            store.rooms.open(address)
            store.outbox.stirred.update(store.outbox.addresses())
            for campaign in store.rooms.campaigns_under(address.rpartition("/")[0] or address):
                self._rewind(campaign)

    def _rewind(self, campaign: str) -> None:
        with suppress(DamagedCampaign):
            self.load(campaign).save(self.store, self.config.library, self.clock.now())

    def _own_up(self, said: Input, error: Exception) -> Handled:
        words: Words = phrase("fault.bot")
        if isinstance(error, DamagedCampaign):
            words = phrase("fault.damaged", campaign=str(error))
            log.error("Campaign %s cannot be read. Restore a backup, or forget it.", error)
        else:
            log_fault(f"An input from {_place_of(said)} failed", error)
        if not (isinstance(said, Message | Press) and _awaits_an_answer(said)):
            return Handled(error=error)
        text = self.config.library.present(words)
        self.store.outbox.add(
            address_of(said), Letter(key=new_key(), text=text, private=not said.room)
        )
        return Handled(Receipt(accepted=False), error=error)


def _awaits_an_answer(said: Message | Press) -> bool:
    return isinstance(said, Press) or plain(said.text).lstrip().startswith(("/", "!"))


def _place_of(said: Input) -> str:
    match said:
        case Message() | Press():
            return address_of(said)
        case Edit():
            return (said.room or said.sender).id
        case Deletion():
            return said.room.id
        case Opened():
            return said.place.id
    return said.room if isinstance(said, Closed) else said.old


def _encodable(said: Input) -> Input:
    """Half a surrogate pair can arrive in any text, and could be neither stored nor sent."""
    try:
        msgspec.json.encode(said)
    except UnicodeEncodeError:
        whole = json.dumps(msgspec.to_builtins(said), ensure_ascii=False).encode(errors="replace")
        return msgspec.json.decode(whole, type=type(said))
    return said
