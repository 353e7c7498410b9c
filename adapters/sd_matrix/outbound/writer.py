"""Puts events into rooms."""

from dataclasses import dataclass
from secrets import token_hex
from urllib.parse import quote

from msgspec import convert

from sd_core.ports import Undeliverable
from sd_matrix.client.errors import Refused, Throttled
from sd_matrix.client.events import ENCRYPTED, Event, Json
from sd_matrix.client.http import Client
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.encryption.room_keys import RoomKeys
from sd_matrix.rooms.state import PINS, RoomState, fetch_state


@dataclass
class Writer:
    """Sends each event, encrypted if its room is, and counts it against the rate limit."""

    client: Client
    room_keys: RoomKeys
    rate_limit: RateLimit

    async def say(
        self,
        room: RoomState,
        content: Json,
        txn: str,
        *,
        only_for: str = "",
        kind: str = "m.room.message",
    ) -> str:
        """Sending the same `txn` again gives the same event. A secret is `only_for` one user."""
        if room.encrypted:
            kind, content = (
                ENCRYPTED,
                await self.room_keys.encrypt(room, kind, content, only_for=only_for),
            )
        try:
            return await self._put(room.id, "send", kind, txn, body=content)
        except Refused as refusal:
            # A spam filter answers as if the bot were kicked, but it refuses only this message.
            if refusal.code == "M_FORBIDDEN" and room.may_speak and await self._may_speak(room):
                raise Undeliverable(str(refusal)) from None
            raise

    async def react(self, room_id: str, event_id: str, key: str, *, again: bool = False) -> None:
        """A reaction that was taken back needs a new transaction to come `again`."""
        txn = f"react-{event_id}-{key}-{token_hex(4) if again else 0}"
        body = {"m.relates_to": {"rel_type": "m.annotation", "event_id": event_id, "key": key}}
        await self._put(room_id, "send", "m.reaction", txn, body=body)

    async def own_reactions(self, room: RoomState, event_id: str) -> dict[str, str]:
        """The id of each, by its key."""
        path = f"rooms/{quote(room.id, safe='')}/relations/{quote(event_id, safe='')}/m.annotation"
        answer = await self.client.exchange("GET", f"/_matrix/client/v1/{path}?limit=100")
        events = convert(answer["chunk"], list[Event])
        return {each.relation.key: each.event_id for each in events if each.sender == room.bot}

    async def redact(self, room_id: str, event_id: str) -> None:
        await self._put(room_id, "redact", event_id, f"redact-{event_id}", body={})

    async def pin(self, room_id: str, event_ids: list[str]) -> None:
        await self._put(room_id, "state", PINS, "", body={"pinned": event_ids})

    async def _may_speak(self, room: RoomState) -> bool:
        """Asks the server, because the sync may not have brought a kick yet."""
        now = await fetch_state(self.client, room.id)
        return now.membership(room.bot) == "join" and now.may_speak

    async def _put(self, room_id: str, *path: str, body: Json) -> str:
        try:
            answer = await self.client.call("PUT", "rooms", room_id, *path, body=body)
        except Throttled as throttled:
            self.rate_limit.pause(throttled.seconds)
            raise
        self.rate_limit.spend()
        return str(answer["event_id"])
