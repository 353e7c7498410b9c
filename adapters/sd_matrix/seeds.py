"""Puts number reactions under a message with choices, so that choosing is one tap.

It is spare work: done in the background, for each room's latest choices only, and never needed.
"""

import asyncio
import time

from sd_matrix import ids
from sd_matrix.budget import Budget
from sd_matrix.choices import KEYCAPS
from sd_matrix.client import Fault, Throttled
from sd_matrix.wire import Wire

# A homeserver takes a room's events one at a time, so a reaction could hold up the next reply.
LULL = 1.0


class Seeds:
    def __init__(self, wire: Wire, budget: Budget) -> None:
        self._wire = wire
        self._budget = budget
        self._wanted: dict[str, tuple[str, list[str]]] = {}
        self._news = asyncio.Event()
        self._lull_at = 0.0

    def sent(self, room_id: str, event_id: str, choices: int) -> None:
        self._lull_at = time.monotonic() + LULL
        if choices:
            self._wanted.pop(room_id, None)
            self._wanted[room_id] = event_id, list(KEYCAPS[:choices])
            self._news.set()

    def drop(self, ref: str) -> None:
        self._wanted = {
            room_id: wanted
            for room_id, wanted in self._wanted.items()
            if ids.ref(room_id, wanted[0]) != ref
        }

    async def sow(self) -> None:
        while True:
            if not self._wanted:
                self._news.clear()
                await self._news.wait()
            elif wait := max(self._budget.delay(spare=True), self._lull_at - time.monotonic()):
                await asyncio.sleep(wait)
            else:
                await self._sow_one()

    async def _sow_one(self) -> None:
        room_id, (event_id, keys) = next(reversed(self._wanted.items()))
        try:
            await self._wire.react(room_id, event_id, keys[0])
            del keys[0]
        except Throttled:
            return
        except Fault:
            keys.clear()
        if not keys:
            self.drop(ids.ref(room_id, event_id))
