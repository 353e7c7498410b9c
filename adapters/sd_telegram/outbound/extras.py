"""Menus, pins and reactions, which a chat can do without for a while.

Telegram limits each apart from messages, and may ask for a wait of days. Only that kind waits.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from telegram.error import RetryAfter

from sd_core.ports import RetryLater, Undeliverable, Unreachable
from sd_telegram.address import Address
from sd_telegram.client import pause_asked
from sd_telegram.outbound.pacing import Pacer

log = logging.getLogger(__name__)

Call = Callable[[], Awaitable[None]]


class _Limit(NamedTuple):
    kind: str
    chat: int | None
    """None if all chats share it."""


class Extras:
    """Makes such a call, or keeps the room's latest of that kind until its wait is over."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._free_at: dict[_Limit, float] = {}
        self._waiting: dict[tuple[_Limit, Address], Call] = {}
        self._changed = asyncio.Event()

    async def attempt(
        self, kind: str, place: Address, call: Call, *, everywhere: bool = False
    ) -> None:
        """`everywhere` if the limit is on the bot, and not on the chat."""
        await self._attempt(_Limit(kind, None if everywhere else place.chat), place, call)

    async def run(self) -> None:
        """Until cancelled, makes the calls that have waited."""
        while True:
            self._changed.clear()
            soonest = min(self._waiting, key=lambda key: self._delay(*key), default=None)
            delay = self._delay(*soonest) if soonest else None
            if soonest and not delay:
                # After another fault, the room's next board tries again.
                with suppress(RetryLater, Undeliverable, Unreachable):
                    await self._attempt(*soonest, self._waiting[soonest])
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), delay)

    def forget(self, chat: int) -> None:
        self._waiting = {key: call for key, call in self._waiting.items() if key[1].chat != chat}

    async def _attempt(self, limit: _Limit, place: Address, call: Call) -> None:
        self._waiting.pop((limit, place), None)
        if self._free_at.get(limit, 0) <= monotonic():
            try:
                await call()
                return
            except RetryAfter as error:
                pause = pause_asked(error)
                log.info("Telegram asks %s to wait %g s, in %s", limit.kind, pause, place.id)
                self._free_at[limit] = monotonic() + pause
        self._waiting.setdefault((limit, place), call)
        self._changed.set()

    def _delay(self, limit: _Limit, place: Address) -> float:
        return max(
            self._free_at[limit] - monotonic(),
            self._pacer.delay(place.chat, spare=True),
            self._pacer.shared_delay(spare=True),
        )
