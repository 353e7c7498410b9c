"""The bot's own keys, and the room keys that others send to it."""

import json
import logging
from contextlib import suppress
from typing import Any

import nio
from msgspec import Struct, structs

from sd_core.ports import Desk
from sd_matrix.client.errors import Refused
from sd_matrix.client.events import MALFORMED, Batch, Event, Json, parse_as
from sd_matrix.client.http import Client
from sd_matrix.encryption.devices import KEY_TYPE, Devices

log = logging.getLogger(__name__)


class _Encrypted(Struct):
    session_id: str = ""
    ciphertext: str = ""


class _Payload(Struct):
    room_id: str = ""
    type: str = ""
    content: Json = {}


class Keyring:
    """Decrypts what comes in, and publishes the keys that others need to reach the bot."""

    def __init__(self, client: Client, devices: Devices, desk: Desk) -> None:
        self._client = client
        self._devices = devices
        self._olm: Any = client.olm
        self._desk = desk
        self._needs_fallback_key = False
        self._unreadable: list[nio.OlmEvent] = []
        self._taken: dict[str, str | None] = {}
        """For each room key, the numbers of the messages that were taken, until that is stored."""

    def update(self, batch: Batch) -> None:
        """Takes in a sync's room keys, and its count of the bot's unused keys."""
        self._olm.uploaded_key_count = batch.device_one_time_keys_count.get(KEY_TYPE, 0)
        unused = batch.device_unused_fallback_key_types
        self._needs_fallback_key = unused is not None and KEY_TYPE not in unused
        if batch.to_device.events:
            # An Olm message decrypts only once, so its ratchet and its key are stored together.
            with self._olm.store.database.atomic():
                for raw in batch.to_device.events:
                    with suppress(*MALFORMED, nio.EncryptionError):
                        self._take_key(nio.ToDeviceEvent.parse_event(raw))

    def _take_key(self, event: object) -> None:
        if isinstance(event, nio.OlmEvent) and not self._olm.handle_to_device_event(event):
            self._unreadable.append(event)

    def decrypt(self, room_id: str, event: Event, *, once: bool = False) -> Event | None:
        """None if the key is not here, or the message is malformed.

        A message that is taken `once` comes back empty if anyone posts it again. nio's
        `decrypt_megolm_event` forgets that at a restart, and does not check the room.
        """
        encrypted = parse_as(event.content, _Encrypted)
        # nio stores keys by `sender_key`, but the specification now lets a sender leave that out.
        by_sender = self._olm.inbound_group_store[room_id].values()
        key = next(filter(None, (keys.get(encrypted.session_id) for keys in by_sender)), None)
        if not key:
            return None
        try:
            plaintext, index = key.decrypt(encrypted.ciphertext)
            payload = parse_as(json.loads(plaintext), _Payload)
        except MALFORMED:
            return None
        if payload.room_id != room_id:
            return None
        if once and not self._is_new(f"taken:{key.id}:{room_id}", str(index)):
            return structs.replace(event, content={})
        content = payload.content
        if "m.relates_to" in event.content:
            content["m.relates_to"] = event.content["m.relates_to"]
        return structs.replace(event, type=payload.type, content=content)

    def _is_new(self, name: str, index: str) -> bool:
        taken = (self._taken.get(name) or self._desk.recall(name) or "").split()
        self._taken[name] = " ".join(dict.fromkeys([*taken, index]))
        return index not in taken

    def changes(self) -> dict[str, str | None]:
        """For `Desk.remember`, along with the sync token, since a crash repeats a batch."""
        taken, self._taken = self._taken, {}
        return taken

    def has_own_key(self, room_id: str) -> bool:
        """Whether this device has ever made a key for the room."""
        own = self._olm.account.identity_keys["curve25519"]
        return bool(self._olm.inbound_group_store[room_id].get(own))

    async def publish(self) -> None:
        """Uploads the device's keys, and replaces the one-time and fallback keys that were used."""
        keys = self._olm.share_keys() if self._olm.should_upload_keys else {}
        if self._needs_fallback_key:
            keys["fallback_keys"] = self._fallback_keys()
        if not keys:
            return
        # Stored first: after a crash, the server must hold no key whose secret half is gone.
        self._olm.save_account()
        try:
            await self._client.call("POST", "keys", "upload", body=keys)
        except Refused as refusal:
            if "device_keys" in keys:
                raise
            # A key store from a backup makes ids that were used before. The next ones will be new.
            log.warning("Matrix refused the bot's one-time keys (%s).", refusal)
        self._needs_fallback_key = False
        self._olm.handle_response(nio.KeysUploadResponse(0, self._olm.account.max_one_time_keys))

    async def repair_sessions(self) -> None:
        """Starts a new Olm session with each device whose messages no longer decrypt."""
        unreadable, self._unreadable = self._unreadable, []
        await self._devices.look_up({event.sender for event in unreadable})
        for event in unreadable:
            self._olm._mark_device_for_unwedging(event.sender, event.sender_key)
        if self._olm.wedged_devices:
            await self._devices.claim(self._olm.get_users_for_key_claiming())
            self._olm.wedged_devices.clear()
        for greeting in list(self._olm.outgoing_to_device_messages):
            await self._client.to_device(greeting)

    def _fallback_keys(self) -> Json:
        """The server hands this key out when the one-time keys are gone, as after a long downtime.

        nio has no fallback keys, so this uses the vodozemac account inside it.
        """
        account = self._olm.account._account
        if not account.fallback_key:
            account.generate_fallback_key()
        ((key_id, public),) = account.fallback_key.items()
        key = {"key": public.to_base64(), "fallback": True}
        signature = {f"ed25519:{self._client.device_id}": self._olm.sign_json(key)}
        return {f"{KEY_TYPE}:{key_id}": key | {"signatures": {self._client.user: signature}}}
