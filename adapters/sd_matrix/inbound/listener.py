"""The sync loop.

The token is stored after the last input of its batch. So a crash may repeat a batch, but never
skips one. The core recognises repeated inputs by their ids.

Each room's last event is stored with the token, for a server that ignores the token or rejects it.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from sd_core.ports import Desk, Input
from sd_matrix import ids
from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import ENCRYPTED, MALFORMED, Batch, Event, Events
from sd_matrix.client.health import Health
from sd_matrix.encryption.devices import Devices
from sd_matrix.encryption.keyring import Keyring
from sd_matrix.encryption.late_keys import Held, LateKeys
from sd_matrix.inbound.changes import Changes
from sd_matrix.inbound.reader import Reader
from sd_matrix.inbound.sync import TO_DEVICE_PAGE, Sync, TokenRejected
from sd_matrix.outbound.board import Boards
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.known import Rooms
from sd_matrix.rooms.state import RoomState

log = logging.getLogger(__name__)


@dataclass
class Listener:
    """Hands each sync's events to the core, as inputs."""

    bot: str
    desk: Desk
    health: Health
    sync: Sync
    rooms: Rooms
    devices: Devices
    keyring: Keyring
    late: LateKeys
    chats: DirectChats
    invites: Invites
    changes: Changes
    reader: Reader
    boards: Boards

    async def catch_up(self) -> None:
        try:
            await self._advance(self._token, full_state=True)
        except TokenRejected:
            log.warning("The Matrix homeserver rejects the stored sync token. Syncing afresh.")
            await self._advance(None, full_state=True)
        # A server may answer a repeated request from its cache, without the latest events.
        await self._advance(self._token)

    async def run(self) -> None:
        """Until cancelled."""
        while True:
            await self._advance(self._token, wait=self.late.seconds_left())

    async def _advance(
        self, since: str | None, *, wait: float = 0, full_state: bool = False
    ) -> None:
        batches = [await self.sync.batch(since, wait=wait, full_state=full_state)]
        if full_state:
            await self.rooms.add_quiet(batches[0])
        self._update_keys(batches[-1])
        # Keys come a page at a time. All are fetched first, so that commands keep their order.
        while len(batches[-1].to_device.events) >= TO_DEVICE_PAGE:
            batches.append(await self.sync.batch(batches[-1].next_batch))
            self._update_keys(batches[-1])
        for batch in batches:
            await self._hand_in(batch, since)
            since = batch.next_batch
        with suppress(Outage, Refused):
            await self.health.once(self.keyring.publish())
            await self.health.once(self.keyring.repair_sessions())

    def _update_keys(self, batch: Batch) -> None:
        self.devices.update(batch)
        self.keyring.update(batch)
        self.late.update(batch)

    async def _hand_in(self, batch: Batch, since: str | None) -> None:
        async for said in self._inputs(batch, since):
            await self.desk.receive(said)
        for held, phrase in self.late.give_up():
            await self._report_unreadable(held, phrase)
        state = self.late.changes() | self.keyring.changes() | self._last_events(batch)
        if batch.next_batch != since:
            state[self._token_key] = batch.next_batch
        if state:
            await self.desk.remember(state)

    async def _inputs(self, batch: Batch, since: str | None) -> AsyncIterator[Input]:
        # State comes first, so that every reply is encrypted for whoever is there by now.
        touched = await self.rooms.apply(batch)
        for held in self.late:
            if room := self.rooms.get(held.room):
                for said in await self._inputs_for(room, held.event):
                    yield said
        # A room with a long backlog goes last, so that it does not delay the quiet ones.
        for room, timeline in sorted(touched, key=lambda pair: pair[1].limited):
            async for said in self._room_inputs(room, timeline, since, batch.next_batch):
                yield said
        for said in self.changes.new_devices(batch):
            yield said
        for room_id, invited in batch.rooms.invite.items():
            await self.invites.invited(room_id, invited)

    async def _room_inputs(
        self, room: RoomState, timeline: Events, since: str | None, token: str
    ) -> AsyncIterator[Input]:
        handled = self.desk.recall(f"handled:{room.id}")
        events = await self._events(room, timeline, since, handled or "")
        for event in events:
            for said in await self._inputs_for(room, event):
                yield said
        has_gap = handled is None or not since or (events and events[0].joins(self.bot))
        if has_gap and room.id in self.rooms:
            for said in self.changes.standings(room, token):
                yield said

    async def _events(
        self, room: RoomState, timeline: Events, since: str | None, handled: str
    ) -> list[Event]:
        left = room.id not in self.rooms
        events = await self.sync.events(room.id, timeline, since, handled, left=left)
        is_invited_chat = self.chats.partner(room) and room.creator != self.bot
        if is_invited_chat and events and events[0].joins(self.bot):
            # Element opens a direct chat with its first message, which comes before the bot joins.
            return [events[0], *await self.sync.while_invited(room.id, events[0]), *events[1:]]
        return events

    def _last_events(self, batch: Batch) -> dict[str, str | None]:
        """For `Desk.remember`. An empty one is for a room that has been quiet so far."""
        last: dict[str, str | None] = {f"handled:{room_id}": None for room_id in batch.rooms.leave}
        for room_id, news in batch.rooms.join.items():
            if events := news.timeline.events:
                last[f"handled:{room_id}"] = events[-1].event_id
            elif self.desk.recall(f"handled:{room_id}") is None:
                last[f"handled:{room_id}"] = ""
        return last

    async def _inputs_for(self, room: RoomState, event: Event) -> list[Input]:
        """Skips an event that raises. It would come again with every sync, and stop all rooms."""
        try:
            if event.state_key is not None:
                return await self.changes.read(room, event)
            said = None if event.sender == self.bot else await self._read(room, event)
        except MALFORMED as error:
            log.warning(
                "Skipped %s, which cannot be read: %s", event.event_id, type(error).__name__
            )
            return []
        return [said] if said else []

    async def _read(self, room: RoomState, event: Event) -> Input | None:
        if event.type == ENCRYPTED and event.content:
            if not (opened := self.keyring.decrypt(room.id, event, once=True)):
                self.late.hold(Held(room.id, event))
                return None
            self.late.release(event.event_id)
            # No homeserver has checked an encrypted redaction against the sender's power.
            return None if opened.redacted else await self.reader.read(room, opened)
        if event.redacted:
            self.late.release(event.redacted)
            await self.boards.redacted(room, event.redacted)
        return await self.reader.read(room, event)

    async def _report_unreadable(self, held: Held, phrase: str) -> None:
        if room := self.rooms.get(held.room):
            person = self.chats.partner(room)
            name = room.account(held.event.sender).name
            to = ids.to_core(person or room.id)
            await self.desk.post(
                to, self.desk.words_for(to, phrase, name=name), private=bool(person)
            )

    @property
    def _token(self) -> str | None:
        return self.desk.recall(self._token_key)

    @property
    def _token_key(self) -> str:
        return f"since:{self.bot}"
