"""Other people's devices, and encrypted messages to them. Every device is trusted."""

import asyncio
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

import nio

from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import ENCRYPTED, MALFORMED, Batch, Json
from sd_matrix.client.http import Client
from sd_matrix.settings import server_of

KEY_TYPE = "signed_curve25519"
# How long the homeserver may wait for another server.
_REMOTE_TIMEOUT_MS = 5000
_DEVICES_PER_REQUEST = 20


class Device(NamedTuple):
    user: str
    id: str


class Devices:
    """Knows which devices people have, and which people's servers do not answer."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._olm: Any = client.olm
        self._current: set[str] = set()
        """Users whose devices have not changed since they were looked up."""
        self._changed: set[str] = set()
        """Users whose devices changed during the present lookup."""
        self._looking_up = asyncio.Lock()
        self.offline: set[str] = set()
        """Users whose server did not answer the last request for their keys."""

    def update(self, batch: Batch) -> None:
        changed = {*batch.device_lists.changed, *batch.device_lists.left}
        self._current -= changed
        if self._looking_up.locked():
            self._changed |= changed

    def of(self, users: Set[str]) -> frozenset[Device]:
        """Their devices, as last looked up."""
        active = self._olm.device_store.active_user_devices
        return frozenset(Device(user, device.id) for user in users for device in active(user))

    async def look_up(self, users: Set[str]) -> None:
        """Makes a request only for users who are new, or whose devices have changed."""
        if users <= self._current:
            return
        async with self._looking_up:
            self._changed.clear()
            if not (unknown := users - self._current):
                return
            found = await self._ask("query", "device_keys", {user: [] for user in unknown})
            for user, devices in found.items():
                # One by one, so that one person's broken device does not affect the others.
                with suppress(*MALFORMED, nio.EncryptionError):
                    self._olm.handle_response(nio.KeysQueryResponse({user: devices}, {}))
                self._current |= {user} - self._changed

    async def open_sessions(self, users: Set[str]) -> None:
        """Starts an Olm session with each device that has none and has a one-time key left."""
        if missing := self._olm.get_missing_sessions(list(users)):
            await self.claim(missing)

    async def claim(self, devices: Mapping[str, list[str]]) -> None:
        """Takes a one-time key of each device, by user, and starts a new Olm session with it."""
        wanted = {user: dict.fromkeys(ids, KEY_TYPE) for user, ids in devices.items()}
        for user, keys in (await self._ask("claim", "one_time_keys", wanted)).items():
            for device, key in keys.items():
                with suppress(*MALFORMED, nio.EncryptionError):
                    self._olm.handle_response(nio.KeysClaimResponse({user: {device: key}}, {}))

    async def send(self, devices: Set[Device], kind: str, content: Json) -> set[Device]:
        """Returns the devices that it was sent to: those that have an Olm session."""
        with self._olm.store.database.atomic():
            messages = [(to, body) for to in devices if (body := self._encrypt(to, kind, content))]
        for start in range(0, len(messages), _DEVICES_PER_REQUEST):
            by_user: Json = {}
            for device, body in messages[start : start + _DEVICES_PER_REQUEST]:
                by_user.setdefault(device.user, {})[device.id] = body
            try:
                path = "sendToDevice", ENCRYPTED, uuid4().hex
                await self._client.call("PUT", *path, body={"messages": by_user})
            except Refused as refusal:
                raise Outage(f"a room key was refused: {refusal}") from refusal
        return {device for device, _ in messages}

    def _encrypt(self, to: Device, kind: str, content: Json) -> Any:
        device = self._olm.device_store[to.user][to.id]
        session = self._olm.session_store.get(device.curve25519)
        return session and self._olm._olm_encrypt(session, device, kind, content)

    async def _ask(self, endpoint: str, field: str, by_user: Json) -> Json:
        """The answer is 200 even if another server is down. That server is named in `failures`."""
        body = {field: by_user, "timeout": _REMOTE_TIMEOUT_MS}
        answer = await self._client.call("POST", "keys", endpoint, body=body)
        failed = {user for user in by_user if server_of(user) in answer.get("failures", {})}
        self.offline = (self.offline - by_user.keys()) | failed
        return {user: keys for user, keys in answer.get(field, {}).items() if user not in failed}
