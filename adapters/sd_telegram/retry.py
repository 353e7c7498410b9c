"""Retries the calls that are not in the core's outbox, such as polls and answers to presses."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import InvalidToken, RetryAfter, TelegramError

from sd_core.ports import Backoff, Problem
from sd_telegram import client

log = logging.getLogger(__name__)
T = TypeVar("T")

# Short enough that the end of an outage is noticed within 20 seconds.
LONGEST_PAUSE = 8
# Most faults pass within this many seconds, and their end is then noticed within one.
EAGER = 120


async def until_answered(
    call: Callable[[], Awaitable[T]], failed: Callable[[TelegramError], None] = lambda error: None
) -> T:
    """Repeats a call until it works, and tells `failed` of each failure.

    Raises `Problem` if the token is rejected.
    """
    backoff = Backoff(longest=LONGEST_PAUSE, eager=EAGER)
    while True:
        try:
            return await call()
        except InvalidToken:
            raise Problem(client.BAD_TOKEN) from None
        except RetryAfter as error:
            log.info("Telegram asks for a pause of %g s", client.pause_asked(error))
            await asyncio.sleep(client.pause_asked(error))
        except TelegramError as error:
            failed(error)
            await backoff.wait()
