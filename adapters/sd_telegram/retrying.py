"""Waits out Telegram's faults for the calls that no queue of the core's will make again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from sd_core.ports import Problem
from sd_telegram import client

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_RETRY, LAST_RETRY = 0.5, 15.0


async def until_answered(call: Callable[[], Awaitable[T]]) -> T:
    """Tries until it works, with one log line an outage, or raises what only the admin can mend."""
    backoff = 0.0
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
            if not backoff:
                log.warning("Telegram cannot be reached, and will be tried again: %.200s", error)
            backoff = min(backoff * 2 or FIRST_RETRY, LAST_RETRY)
            await asyncio.sleep(backoff)
        else:
            if backoff:
                log.info("Telegram is back")
            return result
