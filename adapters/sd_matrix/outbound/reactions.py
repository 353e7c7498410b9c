"""Puts number reactions under a message with choices, so that choosing is one tap.

Players can choose without them. So they are sent in the background, only when the rate limit has
room for all, and only for the latest choices that each room's game waits for.
"""

import asyncio
import unicodedata
from collections.abc import Sequence
from math import inf

from sd_matrix.background import Background
from sd_matrix.choices import KEYCAPS
from sd_matrix.client.errors import RequestError, Throttled
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState

# Seconds between two looks at the rate limit. The first also lets the rest of a turn go first.
PAUSE = 1.0
KEPT = "\N{OPEN BOOK}"


class Reactions:
    """The number reactions that are still to be sent."""

    def __init__(self, writer: Writer, rate_limit: RateLimit, background: Background) -> None:
        self._writer = writer
        self._rate_limit = rate_limit
        self._background = background
        self._wanted: dict[str, str] = {}
        """By room: the message whose row is still to come."""
        self._sending = asyncio.Lock()

    def add_row(self, room_id: str, event_id: str, keys: list[str]) -> None:
        if keys:
            self._wanted[room_id] = event_id
            self._background.start(event_id, self._wait_for_room(room_id, event_id, keys))

    def drop_row(self, room_id: str, event_id: str) -> None:
        if self._wanted.get(room_id) == event_id:
            del self._wanted[room_id]

    async def mark(self, room: RoomState, event_id: str) -> None:
        """Shows that a message is kept in the story, if the rate limit has room now."""
        if not self._rate_limit.delay(spare=True):
            await self._writer.react(room.id, event_id, KEPT)

    async def show(self, room: RoomState, event_id: str, emojis: Sequence[str]) -> None:
        """Those from linked rooms. The server is asked which are there, so none is stored."""
        wanted = [_in_colour(each) for each in emojis]
        shown = await self._writer.own_reactions(room, event_id)
        for key, reaction in shown.items():
            if key not in (*wanted, *KEYCAPS, KEPT):
                await self._writer.redact(room.id, reaction)
        for key in wanted:
            if key not in shown:
                await self._writer.react(room.id, event_id, key, again=True)

    async def _wait_for_room(self, room_id: str, event_id: str, keys: list[str]) -> None:
        while self._wanted.get(room_id) == event_id:
            await asyncio.sleep(PAUSE)
            async with self._sending:
                delay = self._rate_limit.delay_for_row(len(keys))
                if not delay and self._wanted.get(room_id) == event_id:
                    await self._send_row(room_id, event_id, keys)
                if not 0 < delay < inf:
                    self.drop_row(room_id, event_id)

    async def _send_row(self, room_id: str, event_id: str, keys: list[str]) -> None:
        """Half a row would look like all the choices, so one that has begun is finished."""
        while keys:
            await asyncio.sleep(self._rate_limit.delay(spare=False))
            try:
                await self._writer.react(room_id, event_id, keys[0])
                del keys[0]
            except Throttled:
                continue
            except RequestError:
                return


def _in_colour(emoji: str) -> str:
    """Without a selector, an old symbol such as the heart is drawn as text."""
    is_old = len(emoji) == 1 and unicodedata.east_asian_width(emoji) != "W"
    return emoji + "\N{VARIATION SELECTOR-16}" * is_old
