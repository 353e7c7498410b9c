"""Retries a write while the disk is full."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable
from typing import TypeVar

from sd_core.ports.backoff import Backoff

T = TypeVar("T")

log = logging.getLogger(__name__)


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
