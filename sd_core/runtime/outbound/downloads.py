"""Downloads a file from its platform, for a command or for another room."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from sd_core.ports import RateLimited, RetryLater, Undeliverable
from sd_core.ports.backoff import Backoff
from sd_core.runtime.system.logs import log_fault

T = TypeVar("T")


async def keep_trying(download: Callable[[], Awaitable[T]], seconds: float) -> T:
    """It waits out passing faults for that long, and raises `Undeliverable` for any other end."""
    backoff = Backoff()
    try:
        async with asyncio.timeout(seconds):
            while True:
                with suppress(RetryLater, RateLimited):
                    return await download()
                await backoff.wait()
    except Undeliverable:
        raise
    except Exception as error:
        if not isinstance(error, TimeoutError):
            log_fault("A file could not be fetched", error)
        raise Undeliverable from None
