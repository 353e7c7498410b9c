"""Puts number reactions under a message with choices, so that choosing is one tap.

Players can choose without them. So they are sent in the background, only when the rate limit has
room for all, and only for the latest choices that each room's game waits for.
"""

import asyncio
import time
from contextlib import suppress
from math import inf

from sd_matrix import ids
from sd_matrix.client.errors import RequestError, Throttled
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.outbound.writer import Writer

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
