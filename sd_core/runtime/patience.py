"""Waiting out what will pass: a platform that is down, or a disk that is full."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)


class Backoff:
    def __init__(self, first: float = 0.5, longest: float = 15) -> None:
        self._first, self._longest = first, longest
        self._delay = 0.0

    @property
    def is_fresh(self) -> bool:
        return not self._delay

    def next(self) -> float:
        self._delay = min(self._delay * 2 or self._first, self._longest)
        return self._delay

    async def wait(self) -> None:
        await asyncio.sleep(self.next())


async def until_written(
    write: Callable[[], T], stuck: Callable[[], Awaitable[None]] | None = None
) -> T:
    """Tries a transaction until the disk takes it. `stuck` is called if the first try fails."""
    backoff = Backoff(longest=5)
    while True:
        try:
            return write()
        except sqlite3.OperationalError as error:
            if backoff.is_fresh:
                log.error("Cannot write to the data folder (%s). Play resumes when I can.", error)
                if stuck:
                    await stuck()
        await backoff.wait()
