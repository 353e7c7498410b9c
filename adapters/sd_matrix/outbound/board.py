"""The status board: one pinned message in each room, edited as the game moves.

An edit shows only to those who can read the original. So when the room has a reader who cannot,
the board is posted and pinned again.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from sd_core.ports import Desk, Text, plain
from sd_matrix.encryption.room_keys import RoomKeys
from sd_matrix.outbound import render
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState


class _Posted(msgspec.Struct):
    event_id: str = ""
    digest: str = ""
    edits: int = 0
    pinned: bool = False
    """It is pinned only once. If someone unpins it, it stays unpinned."""
    readers: frozenset[str] | None = None
    """Who can read the original, as digests. None for a board of an earlier release."""
    replaces: str = ""
    """The board before this one, to be unpinned."""


@dataclass
class Boards:
    """Posts, pins and edits the rooms' boards."""

    writer: Writer
    room_keys: RoomKeys
    desk: Desk

    def is_posted(self, room: RoomState) -> bool:
        return bool(self._recall(room).event_id)

    async def show(self, room: RoomState, text: Text) -> None:
        if not (text and room.may_pin):
            return
        posted = await self._readable_board(room)
        cover = plain(self.desk.words_for(room.place.id, "matrix.spoiler"))
        content = render.message(render.clipped(text), "m.notice", cover=cover)
        content["m.mentions"] = {}
        digest = hashlib.sha256(msgspec.json.encode(content)).hexdigest()
        if digest != posted.digest:
            if posted.event_id:
                content = render.replacement(posted.event_id, content)
            # The same on a second attempt, so a board whose answer was lost is not posted twice.
            change = f"{posted.replaces} {posted.event_id} {posted.edits} {digest}"
            event_id = await self.writer.say(room, content, f"board-{_digest(room.id, change)}")
            posted.edits += 1
            posted.event_id, posted.digest = posted.event_id or event_id, digest
            await self._remember(room, posted)
        if not posted.pinned:
            others = [pin for pin in room.pins if pin not in (posted.replaces, posted.event_id)]
            await self.writer.pin(room.id, [*others, posted.event_id])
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
            readers = map(" ".join, await self.room_keys.devices_of(room.readers))
        # Someone who was forgotten, or never played, may still be in the room.
        return frozenset(_digest(room.id, reader) for reader in readers)

    def _recall(self, room: RoomState) -> _Posted:
        return msgspec.json.decode(self.desk.recall(f"board:{room.id}") or "{}", type=_Posted)

    async def _remember(self, room: RoomState, posted: _Posted) -> None:
        await self.desk.remember({f"board:{room.id}": msgspec.json.encode(posted).decode()})


def _digest(room_id: str, text: str) -> str:
    return hashlib.sha256(f"{room_id} {text}".encode(errors="replace")).hexdigest()[:16]
