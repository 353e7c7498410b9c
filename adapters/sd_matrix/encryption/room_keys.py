"""Encrypts what the bot says.

A room key is for one set of people and devices, and any change to that set makes a new key. If a
device cannot be sent the key, the room does not wait. The key is sent later, and the device can
then read what it missed.
"""

import asyncio
import time
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sd_core.ports import Backoff, Uninvited
from sd_matrix.background import Background
from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client
from sd_matrix.encryption.devices import Device, Devices
from sd_matrix.rooms.state import MEGOLM, RoomState

# The longest that a message waits for a server that was offline.
RETRY_WAIT = 1.0
KEEP_UNSENT = 24 * 3600
MOST_UNSENT = 200
# Element ignores the name in Matrix 1.19, `shared_history`. Sending both is not safe: it drops a
# key that has two of the names that it knows.
SHARED_HISTORY = "m.shared_history"


@dataclass(eq=False)
class _RoomKey:
    content: Json
    """The `m.room_key` event. It decrypts every message of the key, from the first."""
    readers: frozenset[str]
    devices: frozenset[Device]
    waiting: set[str]
    """Readers who may have a device that lacks the key."""
    sent_to: set[Device] = field(default_factory=set)
    uses: int = 0
    created: float = field(default_factory=time.time)

    @property
    def age(self) -> float:
        return time.time() - self.created


class RoomKeys:
    """Makes the bot's room keys, sends them to their readers, and encrypts with them."""

    def __init__(self, client: Client, devices: Devices, background: Background) -> None:
        self._olm: Any = client.olm
        self._devices = devices
        self._in_use: dict[str, _RoomKey] = {}
        self._unsent: list[_RoomKey] = []
        self._background = background

    async def encrypt(
        self, room: RoomState, kind: str, content: Json, *, only_for: str = ""
    ) -> Json:
        """An event for the room's readers. A secret waits for its one reader's key."""
        readers = {only_for} if only_for else room.readers
        if late := readers & self._devices.offline:
            with suppress(Outage, TimeoutError):
                async with asyncio.timeout(RETRY_WAIT):
                    await self._send_unsent(late)
        key = await self._key_for(room, readers, shared=room.shares_history and not only_for)
        if only_for and not key.sent_to:
            await self._insist(key, only_for)
        key.uses += 1
        payload = {"type": kind, "content": content}
        encrypted: Json = self._olm.group_encrypt(room.id, payload)
        if "m.relates_to" in content:
            encrypted["m.relates_to"] = content["m.relates_to"]
        return encrypted

    async def devices_of(self, readers: Set[str]) -> frozenset[Device]:
        await self._devices.look_up(readers - self._devices.offline)
        return self._devices.of(readers)

    async def _insist(self, key: _RoomKey, reader: str) -> None:
        """Raises unless one of the reader's devices now has the key."""
        if reader not in self._devices.offline:
            await self._send_unsent({reader})
        if not key.sent_to:
            is_passing = key.devices != await self.devices_of({reader})
            fault = Outage if is_passing or reader in self._devices.offline else Uninvited
            raise fault("they have no device that can be sent a key")

    async def _key_for(self, room: RoomState, readers: Set[str], *, shared: bool) -> _RoomKey:
        """A `shared` key may be passed on, by whoever invites someone to the room later."""
        devices = await self.devices_of(readers)
        key, (most_uses, most_seconds) = self._in_use.get(room.id), room.key_rotation
        wanted = readers, devices, shared
        fits = key and (key.readers, key.devices, key.content[SHARED_HISTORY]) == wanted
        if key and fits and key.uses < most_uses and key.age < most_seconds:
            return key
        self._in_use.pop(room.id, None)
        await self._devices.open_sessions(readers - self._devices.offline)
        content = self._create(room.id) | {SHARED_HISTORY: shared}
        key = _RoomKey(content, frozenset(readers), self._devices.of(readers), set(readers))
        await self._send(key, readers)
        self._in_use[room.id] = key
        if key.waiting:
            self._unsent = [*self._unsent, key][-MOST_UNSENT:]
            self._background.start("room keys", self._keep_trying())
        return key

    def _create(self, room_id: str) -> Json:
        with self._olm.store.database.atomic():
            self._olm.create_outbound_group_session(room_id)
        session = self._olm.outbound_group_sessions[room_id]
        # nio's `share_group_session` is not used: it hides which devices did not get the key.
        session.mark_as_shared()
        key = {"session_id": session.id, "session_key": session.session_key}
        return {"algorithm": MEGOLM, "room_id": room_id, **key}

    async def _send(self, key: _RoomKey, users: Set[str]) -> None:
        devices = self._devices.of(users)
        key.sent_to |= await self._devices.send(devices - key.sent_to, "m.room_key", key.content)
        missed = {device.user for device in devices - key.sent_to}
        key.waiting -= users - missed - self._devices.offline

    async def _keep_trying(self) -> None:
        backoff = Backoff(2, 300)
        while self._unsent:
            await backoff.wait()
            with suppress(Outage, Refused):
                await self._send_unsent({user for key in self._unsent for user in key.waiting})

    async def _send_unsent(self, users: Set[str]) -> None:
        await self._devices.look_up(users)
        await self._devices.open_sessions(users)
        for key in self._unsent:
            if waiting := key.waiting & users:
                await self._send(key, waiting)
        self._unsent = [key for key in self._unsent if key.waiting and self._is_needed(key)]

    def _is_needed(self, key: _RoomKey) -> bool:
        return key.age < KEEP_UNSENT or key in self._in_use.values()
