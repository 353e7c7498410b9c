"""The status board: one pinned message in each room, edited as the game moves.

An edit shows only to those who can read the original. So when the room has a reader who cannot,
the board is posted and pinned again.
"""

import hashlib
from collections.abc import Iterable
from uuid import uuid4

import msgspec

from sd_core.ports import Desk, Text
from sd_matrix.encryption.room_keys import RoomKeys
from sd_matrix.outbound import render
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState


class _Posted(msgspec.Struct):
    event_id: str = ""
    digest: str = ""
    pinned: bool = False
    """It is pinned only once. If someone unpins it, it stays unpinned."""
    readers: frozenset[str] | None = None
    """Who can read the original, as digests. None for a board of an earlier release."""
    replaces: str = ""
    """The board before this one, to be unpinned."""


class Boards:
    """Posts, pins and edits the rooms' boards."""

    def __init__(self, writer: Writer, room_keys: RoomKeys, desk: Desk) -> None:
        self._writer = writer
        self._room_keys = room_keys
        self._desk = desk
        self._attempts: dict[str, tuple[str, str]] = {}
        """By room: the digest and transaction id of a board whose answer may have been lost."""

    def is_posted(self, room: RoomState) -> bool:
        return bool(self._recall(room).event_id)

    async def show(self, room: RoomState, text: Text) -> None:
        if not (text and room.may_pin):
            return
        posted = await self._readable_board(room)
        text = render.clipped(text)
        content = render.message(
            text, "m.notice", cover=render.cover(self._desk, room.place.id, text)
        )
        content["m.mentions"] = {}
        digest = hashlib.sha256(msgspec.json.encode(content)).hexdigest()
        if digest != posted.digest:
            if posted.event_id:
                content = render.replacement(posted.event_id, content)
            txn = self._transaction(room, posted.event_id + digest)
            event_id = await self._writer.say(room, content, txn)
            del self._attempts[room.id]
            posted.event_id, posted.digest = posted.event_id or event_id, digest
            await self._remember(room, posted)
        if not posted.pinned:
            others = [pin for pin in room.pins if pin not in (posted.replaces, posted.event_id)]
            await self._writer.pin(room.id, [*others, posted.event_id])
            posted.pinned = True
            await self._remember(room, posted)

    async def redacted(self, room: RoomState, event_id: str) -> None:
        """Nobody would see the edits of a deleted board, so the next board is a new message."""
        if self._recall(room).event_id == event_id:
            await self._remember(room, _Posted(replaces=event_id))

    async def _readable_board(self, room: RoomState) -> _Posted:
        """The board to edit, or an empty one if a new board is needed."""
        posted, readers = self._recall(room), await self._readers(room)
        if posted.readers is None or not posted.event_id:
            posted.readers = readers
        elif not readers <= posted.readers and posted.event_id in room.pins:
            return _Posted(readers=readers, replaces=posted.event_id)
        return posted

    async def _readers(self, room: RoomState) -> frozenset[str]:
        """The devices or people who can read what is posted now. Empty if any member ever can."""
        readers: Iterable[str] = () if room.shares_history else room.readers
        if room.encrypted:
            readers = map(" ".join, await self._room_keys.devices_of(room.readers))
        return frozenset(_unnamed(room.id, reader) for reader in readers)

    def _transaction(self, room: RoomState, digest: str) -> str:
        attempt = self._attempts.get(room.id)
        if not attempt or attempt[0] != digest:
            attempt = self._attempts[room.id] = digest, f"board-{uuid4().hex}"
        return attempt[1]

    def _recall(self, room: RoomState) -> _Posted:
        return msgspec.json.decode(self._desk.recall(f"board:{room.id}") or "{}", type=_Posted)

    async def _remember(self, room: RoomState, posted: _Posted) -> None:
        await self._desk.remember({f"board:{room.id}": msgspec.json.encode(posted).decode()})


def _unnamed(room_id: str, reader: str) -> str:
    """Someone who was forgotten, or never played, may still be in the room."""
    return hashlib.sha256(f"{room_id} {reader}".encode(errors="replace")).hexdigest()[:16]
