"""Puts events into rooms: encrypted where the room is, and counted against the rate limit."""

from uuid import uuid4

from sd_matrix.client.events import Json
from sd_matrix.client.http import Client, Outage, Throttled
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.encryption.machine import ENCRYPTED, Encryption
from sd_matrix.rooms.state import PINS, RoomState


class Writer:
    def __init__(self, client: Client, encryption: Encryption, rate_limit: RateLimit) -> None:
        self._client = client
        self._encryption = encryption
        self._rate_limit = rate_limit

    async def say(self, room: RoomState, content: Json, txn: str, *, only_for: str = "") -> str:
        """Sending the same `txn` again gives the same event. A secret is `only_for` one user."""
        if not room.encrypted:
            return await self._put(room.id, "send", "m.room.message", txn, body=content)
        readers = {only_for} if only_for else room.readers
        sealed = await self._encryption.encrypt(room.id, readers, content)
        if only_for and not self._encryption.reaches(room.id, only_for):
            self._encryption.forget(room.id)
            raise Outage(f"{only_for} has no device that can be sent a key")
        return await self._put(room.id, "send", ENCRYPTED, txn, body=sealed)

    async def react(self, room_id: str, event_id: str, key: str) -> None:
        body = {"m.relates_to": {"rel_type": "m.annotation", "event_id": event_id, "key": key}}
        await self._put(room_id, "send", "m.reaction", uuid4().hex, body=body)

    async def redact(self, room_id: str, event_id: str) -> None:
        await self._put(room_id, "redact", event_id, f"redact-{event_id}", body={})

    async def pin(self, room_id: str, event_ids: list[str]) -> None:
        await self._put(room_id, "state", PINS, "", body={"pinned": event_ids})

    async def _put(self, room_id: str, *path: str, body: Json) -> str:
        try:
            answer = await self._client.call("PUT", "rooms", room_id, *path, body=body)
        except Throttled as throttled:
            self._rate_limit.pause(throttled.seconds)
            raise
        self._rate_limit.spend()
        return str(answer["event_id"])
