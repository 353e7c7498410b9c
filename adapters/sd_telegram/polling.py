"""The long poll. An update is confirmed to Telegram only after it has been handled."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Iterator
from functools import partial
from typing import Any

from telegram import Bot, Update

from sd_telegram import client
from sd_telegram.retrying import until_answered

log = logging.getLogger(__name__)

LONG_POLL = 50
# Seconds that the next poll holds back, so that it does not take turns with the replies.
REPLIES_FIRST = 0.005


async def batches(bot: Bot, caught_up: Callable[[], None]) -> AsyncGenerator[list[Update], None]:
    """Asking for the next batch confirms the last. Calls `caught_up` when the backlog is done."""
    offset, wait = None, 0
    while True:
        batch = await until_answered(partial(client.fetch_updates, bot, offset, wait))
        yield list(_readable(batch, bot))
        # An offset is used once: after an idle week the ids start anew, perhaps below it.
        offset = batch[-1]["update_id"] + 1 if batch else None
        if not wait and len(batch) < client.BATCH:
            wait = LONG_POLL
            caught_up()
        await asyncio.sleep(REPLIES_FIRST)


def _readable(batch: list[dict[str, Any]], bot: Bot) -> Iterator[Update]:
    for raw in batch:
        try:
            update = Update.de_json(raw, bot)
        except Exception as error:  # The library validates nothing, so it can fail in any way.
            log.warning("Skipped update %s, which cannot be read: %r", raw["update_id"], error)
        else:
            yield update
