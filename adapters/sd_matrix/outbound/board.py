"""The status board: one pinned message in each room, edited as the game moves."""

import hashlib
from uuid import uuid4

import msgspec

from sd_core.ports import Desk, Text
from sd_matrix.outbound import render
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState


class _Posted(msgspec.Struct):
    event_id: str = ""
    digest: str = ""
    pinned: bool = False
    """It is pinned once only: taking it down is the room's business."""


class Boards:
    def __init__(self, writer: Writer, desk: Desk) -> None:
        self._writer = writer
        self._desk = desk
        self._attempts: dict[str, tuple[str, str]] = {}
        """By room: the digest and transaction id of a board that may have arrived unconfirmed."""

    async def show(self, room: RoomState, text: Text) -> None:
        if not (text and room.may_pin):
            return
        posted = self._recall(room)
        content = render.message(text, "m.notice")
        content["m.mentions"] = {}
        digest = hashlib.sha256(msgspec.json.encode(content)).hexdigest()
        if digest != posted.digest:
            if posted.event_id:
                content = render.replacement(posted.event_id, content)
            event_id = await self._writer.say(room, content, self._transaction(room, digest))
            del self._attempts[room.id]
            posted.event_id, posted.digest = posted.event_id or event_id, digest
            await self._remember(room, posted)
        if not posted.pinned:
            await self._writer.pin(room.id, [*room.pins, posted.event_id])
            posted.pinned = True
            await self._remember(room, posted)

    async def redacted(self, room: RoomState, event_id: str) -> None:
        """Edits of a deleted board would be seen by nobody, so the next one is posted anew."""
        if self._recall(room).event_id == event_id:
            await self._desk.remember({f"board:{room.id}": None})

    def _transaction(self, room: RoomState, digest: str) -> str:
        attempt = self._attempts.get(room.id)
        if not attempt or attempt[0] != digest:
            attempt = self._attempts[room.id] = digest, f"board-{uuid4().hex}"
        return attempt[1]

    def _recall(self, room: RoomState) -> _Posted:
        return msgspec.json.decode(self._desk.recall(f"board:{room.id}") or "{}", type=_Posted)

    async def _remember(self, room: RoomState, posted: _Posted) -> None:
        await self._desk.remember({f"board:{room.id}": msgspec.json.encode(posted).decode()})
