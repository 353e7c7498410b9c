"""Retries the calls that are not in the core's outbox, such as polls and answers to presses."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from sd_core.ports import Backoff, Problem
from sd_telegram import client

log = logging.getLogger(__name__)
T = TypeVar("T")

# Short enough that the end of an outage is noticed within 20 seconds.
LONGEST_PAUSE = 8


async def until_answered(
    call: Callable[[], Awaitable[T]], failed: Callable[[str], None] = lambda cause: None
) -> T:
    """Repeats a call until it works, and tells `failed` the cause of each failure.

    Logs one line for each outage. Raises `Problem` for a fault that only the admin can fix.
    """
    backoff = Backoff(longest=LONGEST_PAUSE)
    while True:
        try:
            result = await call()
        except InvalidToken:
            raise Problem(client.BAD_TOKEN) from None
        except Conflict as error:
            cause = client.WEBHOOK if client.says(error, "webhook") else client.SECOND_POLLER
            raise Problem(cause) from None
        except RetryAfter as error:
            log.info("Telegram asks for a pause of %g s", client.pause_asked(error))
            await asyncio.sleep(client.pause_asked(error))
        except TelegramError as error:
            if backoff.is_fresh:
                log.warning("Telegram cannot be reached, and will be tried again: %.200s", error)
            failed(client.outage_cause(error))
            await backoff.wait()
        else:
            if not backoff.is_fresh:
                log.info("Telegram is back")
            return result
