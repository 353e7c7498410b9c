"""`/operator`. It is in no rulebook, so to anyone else it is an unknown command like any other."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from sd_core.api import Call, Refusal, Words, lines, phrase
from sd_core.api.words import clipped, to_type
from sd_core.engine.step.dispatch import apology
from sd_core.ports import (
    Adapter,
    Message,
    RateLimited,
    RetryLater,
    Undeliverable,
    Unreachable,
)
from sd_core.runtime.erasure.requests import forget_campaign
from sd_core.runtime.inbound.cleaning import cleaned
from sd_core.runtime.inbound.pipeline import Referee
from sd_core.runtime.monitoring.health import Health
from sd_core.runtime.monitoring.status import State
from sd_core.runtime.operators import views
from sd_core.runtime.outbound.render import Renderer, answer, notify
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.store import deadlines
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.logs import log_fault, redact
from sd_core.text.spelling import fold, visible

_LONGEST_LEAVE = 15
_AROUND_A_WORD = "\"'“”‘’«»`.,:;()"

log = logging.getLogger(__name__)


class OperatorCommand:
    """Recognises `/operator`, runs it, and answers."""

    def __init__(
        self,
        referee: Referee,
        health: Health,
        adapters: Mapping[str, Adapter],
        reload: Callable[[str], Words],
    ) -> None:
        self._referee, self._store, self._health = referee, referee.store, health
        self._adapters, self._reload = adapters, reload

    def call_in(self, said: Message) -> Call | None:
        """It goes by the sender's own account, never by one that `/iam` has paired with it."""
        options = self._referee.runner.options
        if said.room or said.inert or said.anonymous:
            return None
        call = parse(options.registry, (), cleaned(said).text)
        if not call or call.name != "operator":
            return None
        if said.sender.id not in options.operators:
            log.debug("%s sent /operator, and is not in `operators`.", said.sender.id)
            return None
        return call

    async def run(self, said: Message, call: Call) -> None:
        try:
            words = await self._perform(said.sender.id, call)
        except Refusal as refusal:
            words = refusal.words
        except Exception as error:
            if is_store_fault(error):
                raise
            log_fault("/operator failed", error)
            words = apology(error, "")

        def reply() -> None:
            deadlines.open_address(self._store, self._referee.registry, said.sender.id)
            answer(self._store, self._referee.registry, said, words)

        await self._store.write(reply)

    async def _perform(self, operator: str, call: Call) -> Words:
        word, rest = [*call.text.split(maxsplit=1), "", ""][:2]
        argument = visible(rest).strip().strip(_AROUND_A_WORD)
        match fold(word).strip(_AROUND_A_WORD):
            case "status":
                return views.status(self._health.status())
            case "rooms":
                return views.rooms(self._store, argument)
            case "announce" if visible(rest):
                return await self._announce(rest)
            case "leave" if argument:
                return await self._leave(argument)
            case "forget" if argument:
                return await self._forget(argument)
            case "reload":
                return self._reload(operator)
        return phrase("operator.help")

    async def _announce(self, text: str) -> Words:
        store, words = self._store, phrase("operator.announcement", text=text)
        rooms = [
            room.id
            for room in views.rooms_in_use(store)
            if room.is_open and room.is_unfinished and self._health.state_of(platform_of(room.id))
        ]

        def announce() -> None:
            for room in rooms:
                notify(store, self._referee.registry, room, words, unasked=True)

        await store.write(announce)
        log.info("An operator made an announcement. Rooms told: %d.", len(rooms))
        return phrase("operator.announced", count=len(rooms))

    async def _leave(self, typed: str) -> Words:
        """A room that has never had a campaign is not in the store, so any full id is tried."""
        store = self._store
        ids = [room.id for room in views.rooms_in_use(store)]
        room = next((each for each in ids if each.partition(":")[2] == typed), typed)
        platform = platform_of(room)
        if not (state := self._health.state_of(platform)) or store.people.is_account(room):
            raise Refusal("operator.unknown_room", typed=clipped(typed, 60))
        try:
            if state is not State.CONNECTED:
                raise Refusal("operator.not_left", room=room, cause=views.state(platform, state))
            async with asyncio.timeout(_LONGEST_LEAVE):
                await self._adapters[platform].leave(room)
        except ValueError:
            raise Refusal("operator.unknown_room", typed=clipped(typed, 60)) from None
        except (RateLimited, RetryLater, Unreachable, Undeliverable, TimeoutError) as error:
            cause = redact(str(error)) or type(error).__name__
            raise Refusal("operator.not_left", room=clipped(room, 300), cause=cause) from None
        await store.write(lambda: deadlines.close_address(store, self._referee.registry, room))
        log.info("An operator asked the bot to leave %s.", room)
        kept = (to_type(f"/operator forget {each}") for each in store.rooms.campaigns_under(room))
        return lines(phrase("operator.left", room=room), *kept)

    async def _forget(self, typed: str) -> Words:
        store, campaign = self._store, typed if self._store.campaigns.has(typed) else fold(typed)
        if not store.campaigns.has(campaign):
            raise Refusal("operator.unknown_campaign", typed=clipped(typed, 60))
        # Made first, because a room's language is forgotten too. A solo game's chat is not told:
        # the notice would put its player's id back into the file.
        registry, words = self._referee.registry, phrase("operator.forgotten_here")
        notices = {
            room: QueuedReply(text=Renderer(store, registry, room).text(words))
            for room in store.rooms.addresses_of(campaign)
            if not (store.people.is_account(room) or store.rooms.is_closed(room))
        }

        def forget() -> None:
            forget_campaign(store, campaign)
            for room, notice in notices.items():
                store.outbox.add(room, notice)

        await store.write(forget)
        log.info("An operator had campaign %s forgotten.", campaign)
        return phrase("operator.forgot", campaign=campaign)
