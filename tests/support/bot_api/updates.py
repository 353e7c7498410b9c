"""The queue of updates, which forgets one only when a poll's offset has passed it."""

import asyncio
from contextlib import suppress
from itertools import count
from math import inf
from time import monotonic

from tests.support.bot_api.refusal import Refusal

OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}
THROTTLE = 3
"""A poll that repeats the last one's offset within this many seconds waits at least that long."""


class Updates:
    def __init__(self) -> None:
        self.pending: list[dict] = []
        self.allowed: list[str] = []
        self.offset: int | None = None
        """That of the latest poll."""
        self.throttled = 0
        """How many polls were made to wait longer than they asked."""
        self._polled_at = -inf
        self._ids = count(1000)
        self._waiting: asyncio.Future | None = None

    def push(self, kind: str, content: object) -> None:
        if kind in self.allowed if self.allowed else kind not in OPT_IN:
            self.pending.append({"update_id": next(self._ids), kind: content})
            self.wake()

    def restart_ids(self, first: int) -> None:
        """As after a week with no update."""
        self._ids = count(first)

    @property
    def is_waiting(self) -> bool:
        """Whether a long poll is open."""
        return bool(self._waiting and not self._waiting.done())

    def wake(self, refusal: Refusal | None = None) -> None:
        """Ends the long poll that is waiting, if any."""
        if self.is_waiting:
            self._waiting.set_result(refusal)

    async def poll(self, offset: int | None, limit: int, wait: float) -> list[dict]:
        self.wake(Refusal(409, "Conflict: terminated by other getUpdates request"))
        if offset == self.offset and wait < THROTTLE and monotonic() < self._polled_at + THROTTLE:
            wait, self.throttled = THROTTLE, self.throttled + 1
        self.offset, self._polled_at = offset, monotonic()
        self._confirm(offset)
        if wait and not self.pending:
            self._waiting = waiting = asyncio.get_running_loop().create_future()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    if refusal := await waiting:
                        raise refusal
            self._confirm(offset)
        return self.pending[:limit]

    def _confirm(self, offset: int | None) -> None:
        self.pending = [update for update in self.pending if update["update_id"] >= (offset or 0)]
