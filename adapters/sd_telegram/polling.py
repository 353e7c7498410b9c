"""The long poll. An update is confirmed to Telegram only after it has been handled."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from sd_core.ports import Problem
from sd_telegram import client

log = logging.getLogger(__name__)
T = TypeVar("T")

LONG_POLL = 50
FIRST_RETRY, LAST_RETRY = 0.5, 15.0
# Seconds that the next poll holds back, so that it does not take turns with the replies.
REPLIES_FIRST = 0.005


async def batches(bot: Bot, caught_up: Callable[[], None]) -> AsyncGenerator[list[Update], None]:
    """Asking for the next batch confirms the last. Calls `caught_up` when the backlog is done."""
    offset, wait = None, 0
    while True:
        batch = await patiently(partial(client.fetch_updates, bot, offset, wait))
        yield list(_readable(batch, bot))
        # An offset is used once: after an idle week the ids start anew, perhaps below it.
        offset = batch[-1]["update_id"] + 1 if batch else None
        if not wait and len(batch) < client.BATCH:
            wait = LONG_POLL
            caught_up()
        await asyncio.sleep(REPLIES_FIRST)


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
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


def _readable(batch: list[dict[str, Any]], bot: Bot) -> Iterator[Update]:
    for raw in batch:
        try:
            update = Update.de_json(raw, bot)
        except Exception as error:  # The library validates nothing, so it can fail in any way.
            log.warning("Skipped update %s, which cannot be read: %r", raw["update_id"], error)
        else:
            yield update
