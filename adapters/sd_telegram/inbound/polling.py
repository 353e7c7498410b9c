"""The long poll. An update is confirmed to Telegram only after it has been handled or stored."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from time import monotonic

from telegram import Bot, Update
from telegram.error import TelegramError

from sd_core.ports import Desk, Problem
from sd_telegram import client
from sd_telegram.inbound import pieces
from sd_telegram.inbound.pieces import Pieces
from sd_telegram.inbound.read_ahead import RawUpdate, ReadAhead
from sd_telegram.retry import until_answered

log = logging.getLogger(__name__)

# With `client.POLL_TIMEOUT`, this lets a server that hangs be noticed within 20 seconds.
LONG_POLL = 13
# It means the same as no offset, but does not repeat that of the long poll before a restart.
_CONFIRMS_NOTHING = 1


class Poller:
    """Fetches updates, has them handled, and tells the desk whether Telegram answers."""

    def __init__(
        self, bot: Bot, desk: Desk, handle: Callable[[list[Update]], Awaitable[None]]
    ) -> None:
        self._bot, self._desk, self._handle = bot, desk, handle
        self._ahead, self._pieces = ReadAhead(desk), Pieces(desk)
        self._offset: int | None = None
        self._has_listened = False
        self._is_live = False
        """False from the start, or from a failure, until all that was said meanwhile is fetched."""

    async def log_in(self) -> None:
        await until_answered(
            lambda: self._bot.get_me(read_timeout=client.POLL_TIMEOUT), self._failed
        )
        self._desk.connected()

    async def run(self) -> None:
        """Until cancelled. Asking for the next batch confirms the one before."""
        is_behind = False
        while True:
            batch = await (self._fetch(is_behind=True) if is_behind else self._poll_and_work())
            is_behind = len(batch) == client.BATCH
            updates = self._pieces.sift(batch)
            if not is_behind:
                updates += self._pieces.overdue(after_downtime=not self._is_live)
            # What was said during downtime is no flood, and keeps its order across chats.
            await self._take(updates, is_flood=is_behind and self._is_live)
            # An offset is used once, because after an idle week the ids restart, perhaps below it.
            self._offset = batch[-1]["update_id"] + 1 if batch else None
            while self._ahead.is_full:
                await self._work_a_turn()
            if not (is_behind or self._is_live):
                self._is_live = self._has_listened = True
                self._desk.listening()

    async def _poll_and_work(self) -> list[RawUpdate]:
        """One long poll stays open while what was read ahead is handled.

        Short polls between the turns would repeat an offset, which Telegram slows to one in 3 s.
        """
        poll = asyncio.create_task(self._fetch(is_behind=False))
        quiet_at = monotonic() + pieces.WINDOW
        try:
            while not poll.done():
                if self._pieces and self._is_live and monotonic() >= quiet_at:
                    await self._take(self._pieces.release_all())
                elif self._ahead:
                    await self._work_a_turn()
                else:
                    patience = quiet_at - monotonic() if self._pieces and self._is_live else None
                    await asyncio.wait([poll], timeout=patience)
            return poll.result()
        finally:
            poll.cancel()
            await asyncio.gather(poll, return_exceptions=True)

    async def _take(self, updates: list[RawUpdate], *, is_flood: bool = False) -> None:
        if self._ahead or is_flood:
            await self._ahead.add(updates)
        else:
            await self._handle(list(self._readable(updates)))
        await self._pieces.save()

    async def _work_a_turn(self) -> None:
        await self._handle(list(self._readable(self._ahead.next_turn())))
        await self._ahead.end_turn()
        await asyncio.sleep(0)

    async def _fetch(self, *, is_behind: bool) -> list[RawUpdate]:
        def call() -> Awaitable[list[RawUpdate]]:
            # A long poll would hide the end of an outage until it returned.
            if self._is_live and not is_behind:
                return client.fetch_updates(self._bot, self._offset, LONG_POLL)
            return client.fetch_updates(self._bot, self._offset or _CONFIRMS_NOTHING, 0)

        batch = await until_answered(call, self._failed)
        self._desk.connected()
        return batch

    def _failed(self, error: TelegramError) -> None:
        if client.is_webhook(error) and not self._has_listened:
            raise Problem(client.WEBHOOK) from None
        self._desk.disconnected(client.outage_cause(error), refused=client.is_refusal(error))
        self._is_live = False

    def _readable(self, batch: list[RawUpdate]) -> Iterator[Update]:
        for raw in batch:
            try:
                update = Update.de_json(raw, self._bot)
            except Exception as error:  # The library validates nothing, so it can fail in any way.
                log.warning("Skipped update %s, which cannot be read: %r", raw["update_id"], error)
            else:
                yield update
