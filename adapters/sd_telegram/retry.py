"""Retries the calls that are not in the core's outbox, such as polls and answers to presses."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from sd_core.ports import Backoff, Problem
from sd_telegram import client
from sd_telegram.connection import NotFound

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


async def unless_refused(what: str, call: Callable[[], Awaitable[object]]) -> None:
    """The same for a call that play can do without. A refusal is logged, and ends it."""

    async def attempt() -> None:
        try:
            await call()
        except (BadRequest, NotFound) as error:  # The second is an older server's unknown method.
            log.warning("Telegram refused %s: %s", what, error)

    await until_answered(attempt)
