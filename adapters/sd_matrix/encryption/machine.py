"""End-to-end encryption, on nio's Olm machine.

A room key serves one set of devices. It counts as shared only once the homeserver has taken it for
all of them, and any change to the set makes a new one. Every device of a reader is trusted.
"""

import asyncio
import json
import logging
from contextlib import suppress
from typing import Any
from uuid import uuid4

import nio
from msgspec import Struct, structs

from sd_matrix.client.events import MALFORMED, Batch, Event, Json, parse_as
from sd_matrix.client.http import Client, Outage, Refused

log = logging.getLogger(__name__)

ENCRYPTED = "m.room.encrypted"
Devices = frozenset[tuple[str, str]]


class _Sealed(Struct):
    session_id: str = ""
    ciphertext: str = ""


class _Payload(Struct):
    room_id: str = ""
    type: str = ""
    content: Json = {}


class Encryption:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._olm: Any = client.olm
        self._current: set[str] = set()
        """Users whose devices have not changed since they were looked up."""
        self._changed: set[str] = set()
        self._looking_up = asyncio.Lock()
        self._shared: dict[str, Devices] = {}

    def absorb(self, batch: Batch) -> None:
        """Takes in a batch's room keys and news of devices."""
        changed = {*batch.device_lists.changed, *batch.device_lists.left}
        self._current -= changed
        if self._looking_up.locked():
            self._changed |= changed
        self._olm.uploaded_key_count = batch.device_one_time_keys_count.get("signed_curve25519", 0)
        if batch.to_device.events:
            # An Olm message decrypts only once, so its ratchet and its key are stored together.
            with self._olm.store.database.atomic():
                for raw in batch.to_device.events:
                    with suppress(*MALFORMED, nio.EncryptionError):
                        if raw["type"] == ENCRYPTED:
                            self._olm.handle_to_device_event(nio.ToDeviceEvent.parse_event(raw))

    def decrypt(self, room_id: str, event: Event) -> Event | None:
        """None if the key is not here, or the message is a replay or malformed.

        nio's `decrypt_megolm_event` spends 4 ms on schemas, and does not check the room.
        """
        sealed = parse_as(event.content, _Sealed)
        # nio files keys by `sender_key`, which the specification no longer lets a reader rely on.
        by_sender = self._olm.inbound_group_store[room_id].values()
        key = next(filter(None, (keys.get(sealed.session_id) for keys in by_sender)), None)
        if not key:
            return None
        try:
            plaintext, index = key.decrypt(sealed.ciphertext)
            payload = parse_as(json.loads(plaintext), _Payload)
        except MALFORMED:
            return None
        first_use = self._olm.message_index_store.setdefault((key.id, index), event.event_id)
        if payload.room_id != room_id or first_use != event.event_id:
            return None
        content = payload.content
        if "m.relates_to" in event.content:
            content["m.relates_to"] = event.content["m.relates_to"]
        return structs.replace(event, type=payload.type, content=content)

    async def encrypt(self, room_id: str, readers: set[str], content: Json) -> Json:
        """An `m.room.message` that these users can read."""
        if not readers <= self._current:
            await self._look_up(readers)
        devices = self._devices(readers)
        if self._shared.get(room_id) != devices or self._olm.should_share_group_session(room_id):
            await self._share(room_id, readers)
        payload = {"type": "m.room.message", "content": content}
        sealed: Json = self._olm.group_encrypt(room_id, payload)
        if "m.relates_to" in content:
            sealed["m.relates_to"] = content["m.relates_to"]
        return sealed

    def reaches(self, room_id: str, user: str) -> bool:
        """Whether a device of theirs has the room's present key."""
        sent_to = self._olm.outbound_group_sessions[room_id].users_shared_with
        return any(owner == user for owner, _ in sent_to)

    def forget(self, room_id: str) -> None:
        self._shared.pop(room_id, None)

    async def publish(self) -> None:
        """Uploads the device's keys, and tops up the one-time keys that others use to reach it."""
        if not self._olm.should_upload_keys:
            return
        keys = self._olm.share_keys()
        # Stored first: after a crash, the server must hold no key whose secret half is gone.
        self._olm.save_account()
        try:
            await self._client.call("POST", "keys", "upload", body=keys)
        except Refused as refusal:
            if "device_keys" in keys:
                raise
            # A key store from a backup makes ids that were used before. The next ones will be new.
            log.warning("Matrix refused the bot's one-time keys (%s).", refusal)
        self._olm.handle_response(nio.KeysUploadResponse(0, self._olm.account.max_one_time_keys))

    async def mend(self) -> None:
        """Starts afresh with each device whose Olm messages no longer decrypt."""
        if self._olm.wedged_devices:
            await self._client.keys_claim(self._olm.get_users_for_key_claiming())
            self._olm.wedged_devices.clear()
        for greeting in list(self._olm.outgoing_to_device_messages):
            await self._client.to_device(greeting)

    async def _look_up(self, users: set[str]) -> None:
        async with self._looking_up:
            self._changed.clear()
            if not (unknown := users - self._current):
                return
            query: Json = {"device_keys": {user: [] for user in unknown}}
            found = await self._client.call("POST", "keys", "query", body=query)
            for user, devices in found.get("device_keys", {}).items():
                # One by one, so that a person with a broken device shuts nobody else out.
                with suppress(*MALFORMED, nio.EncryptionError):
                    self._olm.handle_response(nio.KeysQueryResponse({user: devices}, {}))
                self._current |= {user} - self._changed

    def _devices(self, users: set[str]) -> Devices:
        active = self._olm.device_store.active_user_devices
        return frozenset((user, device.id) for user in users for device in active(user))

    async def _share(self, room_id: str, readers: set[str]) -> None:
        """nio's `share_group_session` calls a key shared even when sending it failed."""
        self.forget(room_id)
        devices = self._devices(readers)
        if strangers := self._olm.get_missing_sessions(list(readers)):
            await self._client.keys_claim(strangers)
        with self._olm.store.database.atomic():
            self._olm.create_outbound_group_session(room_id)
            parts = list(self._olm.share_group_session_parallel(room_id, list(readers), True))
        session = self._olm.outbound_group_sessions[room_id]
        for recipients, body in parts:
            try:
                await self._client.call("PUT", "sendToDevice", ENCRYPTED, uuid4().hex, body=body)
            except Refused as refusal:
                raise Outage(f"a room key was refused: {refusal}") from refusal
            session.users_shared_with |= recipients
        session.mark_as_shared()
        self._shared[room_id] = devices
