"""The sync loop.

The token is stored with or after the last input of its batch, never before. So a crash may repeat
a batch, but never skips one. The core recognises repeated inputs by their ids.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from sd_core.ports import Desk, Input
from sd_matrix import ids
from sd_matrix.client.events import ENCRYPTED, MALFORMED, Batch, Event, Events
from sd_matrix.client.health import Health
from sd_matrix.client.http import Outage, Refused
from sd_matrix.encryption.devices import Devices
from sd_matrix.encryption.keyring import Keyring
from sd_matrix.encryption.late_keys import Held, LateKeys
from sd_matrix.encryption.room_keys import RoomKeys
from sd_matrix.inbound.membership import Membership
from sd_matrix.inbound.reader import Reader
from sd_matrix.inbound.sync import TO_DEVICE_PAGE, Sync
from sd_matrix.outbound.board import Boards
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.state import Rooms, RoomState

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
    room_keys: RoomKeys
    late: LateKeys
    chats: DirectChats
    invites: Invites
    membership: Membership
    reader: Reader
    boards: Boards

    async def catch_up(self) -> None:
        await self._advance(full_state=True)
        # A server may answer a repeated request from its cache, without the latest events.
        await self._advance()

    async def run(self) -> None:
        """Until cancelled."""
        while True:
            await self._advance(wait=self.late.seconds_left())

    async def _advance(self, *, wait: float = 0, full_state: bool = False) -> None:
        since = self.desk.recall(self._token_key)
        batches = [await self.sync.batch(since, wait=wait, full_state=full_state)]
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
        last: Input | None = None
        async for said in self._inputs(batch, since):
            if last:
                await self.desk.receive(last)
            last = said
        for held, phrase in self.late.give_up():
            await self._report_unreadable(held, phrase)
        state = self.late.changes()
        if batch.next_batch != since:
            state[self._token_key] = batch.next_batch
        if last:
            await self.desk.receive(last, state)
        elif state:
            await self.desk.remember(state)

    async def _inputs(self, batch: Batch, since: str | None) -> AsyncIterator[Input]:
        touched = self._update_rooms(batch)
        for held in self.late:
            if room := self.rooms.get(held.room):
                for said in await self._inputs_for(room, held.event):
                    yield said
        # With no token this is the first start, and all that was said is history.
        if since:
            # A room with a long backlog goes last, so that it does not delay the quiet ones.
            for room, timeline in sorted(touched, key=lambda pair: pair[1].limited):
                for event in await self._events(room, timeline, since):
                    for said in await self._inputs_for(room, event):
                        yield said
        for said in self.membership.new_devices(batch):
            yield said
        for room_id, invited in batch.rooms.invite.items():
            await self.invites.invited(room_id, invited)

    async def _events(self, room: RoomState, timeline: Events, since: str) -> list[Event]:
        events = await self.sync.events(room.id, timeline, since, left=room.id not in self.rooms)
        is_invited_chat = self.chats.partner(room) and room.creator != self.bot
        if is_invited_chat and events and events[0].joins(self.bot):
            # Element opens a direct chat with its first message, which comes before the bot joins.
            return [events[0], *await self.sync.while_invited(room.id, events[0]), *events[1:]]
        return events

    def _update_rooms(self, batch: Batch) -> list[tuple[RoomState, Events]]:
        """State comes first, so that every reply is encrypted for whoever is there by now."""
        touched = []
        for room_id, news in (batch.rooms.leave | batch.rooms.join).items():
            room = self.rooms.setdefault(room_id, RoomState(room_id, self.bot))
            room.update(news.state.events + news.timeline.events)
            self.chats.synced(room)
            if room_id not in batch.rooms.join:
                del self.rooms[room_id]
            touched.append((room, news.timeline))
        return touched

    async def _inputs_for(self, room: RoomState, event: Event) -> list[Input]:
        """Skips an event that raises. It would come again with every sync, and stop all rooms."""
        try:
            if event.state_key is not None:
                return await self.membership.read(room, event)
            said = None if event.sender == self.bot else await self._read(room, event)
        except MALFORMED as error:
            log.warning(
                "Skipped %s, which cannot be read: %s", event.event_id, type(error).__name__
            )
            return []
        return [said] if said else []

    async def _read(self, room: RoomState, event: Event) -> Input | None:
        self.room_keys.heard_from(event.sender)
        if event.type == ENCRYPTED and event.content:
            if not (opened := self.keyring.decrypt(room.id, event)):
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
    def _token_key(self) -> str:
        return f"since:{self.bot}"
