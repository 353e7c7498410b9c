"""Puts number reactions under a message with choices, so that choosing is one tap.

Players can choose without them. So they are sent in the background, only when the rate limit has
room for all, and only for the latest choices that each room's game waits for.
"""

import asyncio
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from math import inf

from sd_matrix import ids
from sd_matrix.choices import KEYCAPS
from sd_matrix.client.errors import RequestError, Throttled
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState

# A homeserver takes a room's events one at a time, so a reaction could delay the next reply.
PAUSE = 1.0
KEPT = "\N{OPEN BOOK}"


class Reactions:
    """The number reactions that are still to be sent."""

    def __init__(self, writer: Writer, rate_limit: RateLimit) -> None:
        self._writer = writer
        self._rate_limit = rate_limit
        self._wanted: dict[str, tuple[str, list[str]]] = {}
        self._changed = asyncio.Event()
        self._resume_at = 0.0

    def sent(self, room_id: str, event_id: str, keys: list[str]) -> None:
        self._resume_at = time.monotonic() + PAUSE
        if keys:
            self._wanted.pop(room_id, None)
            self._wanted[room_id] = event_id, keys
            self._changed.set()

    async def mark(self, room_id: str, event_id: str) -> None:
        """Shows that a message is kept in the story, if the rate limit has room now."""
        if not self._rate_limit.delay(spare=True):
            await self._writer.react(room_id, event_id, KEPT)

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

    def drop(self, ref: str) -> None:
        self._wanted = {
            room_id: wanted
            for room_id, wanted in self._wanted.items()
            if ids.ref(room_id, wanted[0]) != ref
        }

    async def run(self) -> None:
        while True:
            self._changed.clear()
            delays = {
                room_id: self._rate_limit.delay_for_row(len(keys))
                for room_id, (_, keys) in reversed(self._wanted.items())
            }
            wait = max(min(delays.values(), default=inf), self._resume_at - time.monotonic())
            if wait:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), wait if wait < inf else None)
            else:
                await self._send_row(min(delays, key=delays.__getitem__))

    async def _send_row(self, room_id: str) -> None:
        """Half a row would look like all the choices, so one that has begun is finished."""
        event_id, keys = self._wanted.pop(room_id)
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
