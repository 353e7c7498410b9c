"""Puts events into rooms: encrypted where the room is, and counted against the rate limit."""

from uuid import uuid4

from sd_matrix.budget import Budget
from sd_matrix.client import Client, Outage, Throttled
from sd_matrix.encryption import ENCRYPTED, Encryption
from sd_matrix.events import Json
from sd_matrix.rooms import PINS, RoomState


class Wire:
    def __init__(self, client: Client, encryption: Encryption, budget: Budget) -> None:
        self._client = client
        self._encryption = encryption
        self._budget = budget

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
            self._budget.pause(throttled.seconds)
            raise
        self._budget.spend()
        return str(answer["event_id"])
