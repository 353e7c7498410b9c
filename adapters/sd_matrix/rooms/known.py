"""The rooms that the bot is in. Every write starts from a room that comes from here.

Two things hold, whatever a server says or leaves out:
- A room is here only once its whole state has been read. What a sync does not tell is asked for.
- A room that was ever encrypted is encrypted.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from sd_core.ports import Desk
from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import Batch, Events, RoomUpdate
from sd_matrix.client.health import Health
from sd_matrix.client.http import Client
from sd_matrix.rooms.state import RoomState, fetch_state

_READ_AT_ONCE = 8


class Rooms(dict[str, RoomState]):
    """By id: the joined rooms whose state has been read."""

    def __init__(
        self, client: Client, desk: Desk, health: Health, has_own_key: Callable[[str], bool]
    ) -> None:
        """`has_own_key` tells whether the bot has ever encrypted a message for a room."""
        self._client = client
        self._desk = desk
        self._health = health
        self._has_own_key = has_own_key
        self._unread: set[str] = set()
        """Joined rooms that are not known yet."""

    async def find(self, room_id: str) -> RoomState | None:
        """None if the bot is not in it. Raises `Outage` if its state cannot be read just now."""
        if room_id in self._unread:
            with suppress(Refused):
                await self._read(room_id)
            self._unread.discard(room_id)
        return self.get(room_id)

    async def created(self, room_id: str) -> RoomState:
        """Reads a room that the bot has just made. A sync may have shown it only half made."""
        self._unread |= {room_id} - self.keys()
        room = await self._read(room_id)
        if known := self.get(room_id):
            known.members = room.members | known.members
        return room

    async def add_quiet(self, batch: Batch) -> None:
        """Adds the rooms that a first sync leaves out, as Tuwunel and Continuwuity do."""
        request = partial(self._client.call, "GET", "joined_rooms")
        joined = (await self._health.until_answered(self._client, request))["joined_rooms"]
        quiet = set(joined) - batch.rooms.join.keys() - batch.rooms.leave.keys()
        self._unread |= quiet
        await self.read_the_rest()
        batch.rooms.join |= {room_id: RoomUpdate() for room_id in quiet & self.keys()}

    async def read_the_rest(self) -> None:
        """A room that fails holds up no other. It is tried again when it is needed."""
        waiting = iter(list(self._unread))

        async def read() -> None:
            for room_id in waiting:
                with suppress(Outage):
                    await self._health.once(self.find(room_id))

        await asyncio.gather(*(read() for _ in range(_READ_AT_ONCE)))

    async def apply(self, batch: Batch) -> list[tuple[RoomState, Events]]:
        """Returns each room of the batch, with its timeline. Those that were left are not kept."""
        touched = []
        for room_id, news in (batch.rooms.leave | batch.rooms.join).items():
            is_joined = room_id in batch.rooms.join
            events = news.state.events + news.timeline.events
            is_whole = any((e.type, e.state_key) == ("m.room.create", "") for e in events)
            if is_joined and not is_whole and room_id not in self:
                self._unread.add(room_id)
                await self._health.until_answered(self._client, partial(self.find, room_id))
            room = self.get(room_id) or RoomState(room_id, self._client.user)
            room.update(events)
            touched.append((room, news.timeline))
        await self._keep_encrypted(room for room, _ in touched)
        for room, _ in touched:
            self._unread.discard(room.id)
            if room.id in batch.rooms.join and room.creator:
                self[room.id] = room
            else:
                self.pop(room.id, None)
        return touched

    async def _read(self, room_id: str) -> RoomState:
        room = await fetch_state(self._client, room_id)
        await self._keep_encrypted([room])
        # A sync may have brought the room meanwhile, or news that the bot has left it.
        if room_id in self._unread:
            self._unread.remove(room_id)
            self[room_id] = room
        return room

    async def _keep_encrypted(self, rooms: Iterable[RoomState]) -> None:
        new = {}
        for room in rooms:
            is_stored = bool(self._desk.recall(key := f"encrypted:{room.id}"))
            # Release 2 stored no such mark, but its key store shows where it encrypted.
            room.encrypted |= is_stored or self._has_own_key(room.id)
            if room.encrypted and not is_stored:
                new[key] = "1"
        if new:
            await self._desk.remember(new)
