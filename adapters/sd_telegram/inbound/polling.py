"""The long poll. An update is confirmed to Telegram only after it has been handled or stored."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Iterator
from typing import Any

from telegram import Bot, Update

from sd_core.ports import Desk
from sd_telegram import client
from sd_telegram.inbound.bounds import bounded
from sd_telegram.inbound.read_ahead import ReadAhead
from sd_telegram.retry import until_answered

log = logging.getLogger(__name__)

# With `client.POLL_TIMEOUT`, this lets a server that hangs be noticed within 20 seconds.
LONG_POLL = 13
# Seconds before the next poll, so that the replies to this batch go out first.
PAUSE_BETWEEN_POLLS = 0.005


class Poller:
    """Fetches updates, and tells the desk whether Telegram answers."""

    def __init__(self, bot: Bot, polling: Bot, desk: Desk) -> None:
        self._bot, self._polling = bot, polling
        self._desk = desk
        self._offset: int | None = None
        self._wait = 0

    async def log_in(self) -> None:
        await until_answered(
            lambda: self._bot.get_me(read_timeout=client.POLL_TIMEOUT), self._failed
        )
        self._desk.connected()

    async def batches(self) -> AsyncGenerator[list[Update], None]:
        """Asking for the next batch confirms the one before."""
        ahead = ReadAhead(self._desk)
        while True:
            batch = await self._fetch(is_behind=bool(ahead))
            # What was said during downtime is no flood, and keeps its order across chats.
            is_flood = bool(self._wait) and len(batch) == client.BATCH
            if ahead or is_flood:
                await ahead.add(batch)
            else:
                yield list(self._readable(batch))
            # An offset is used once, because after an idle week the ids restart, perhaps below it.
            self._offset = batch[-1]["update_id"] + 1 if batch else None
            while ahead.is_full:
                yield list(self._readable(ahead.next_turn()))
                await ahead.end_turn()
            if ahead and len(batch) < client.BATCH:
                yield list(self._readable(ahead.next_turn()))
                await ahead.end_turn()
            if not self._wait and len(batch) < client.BATCH:
                self._wait = LONG_POLL
                self._desk.listening()
            await asyncio.sleep(0 if is_flood else PAUSE_BETWEEN_POLLS)

    async def _fetch(self, *, is_behind: bool) -> list[dict[str, Any]]:
        batch = await until_answered(
            lambda: client.fetch_updates(
                self._polling, self._offset, 0 if is_behind else self._wait
            ),
            self._failed,
        )
        self._desk.connected()
        return batch

    def _failed(self, cause: str) -> None:
        self._desk.disconnected(cause)
        self._wait = 0  # A long poll would hide the end of the outage until it returned.

    def _readable(self, batch: list[dict[str, Any]]) -> Iterator[Update]:
        for raw in batch:
            try:
                update = Update.de_json(bounded(raw), self._bot)
            except Exception as error:  # The library validates nothing, so it can fail in any way.
                log.warning("Skipped update %s, which cannot be read: %r", raw["update_id"], error)
            else:
                yield update
