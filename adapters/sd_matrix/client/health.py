"""Waits out the homeserver's outages, and tells the core when one begins and ends."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from sd_core.ports import Backoff, Desk
from sd_matrix.client.errors import Outage, Refused, Throttled, pause_after
from sd_matrix.client.http import Client

T = TypeVar("T")
# An outage must show within 20 seconds, and so must its end. These add up to less.
LONG_POLL = 8.0
GRACE = 7.0
LONGEST_PAUSE = 8.0
# Most faults pass within this many seconds, and their end is then noticed within one.
EAGER = 120


class Health:
    """Whether the homeserver answers."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.is_down = False

    async def until_answered(
        self, client: Client, request: Callable[[], Awaitable[T]], *, seconds: float = 60
    ) -> T:
        """Repeats a request that fails, or that takes longer than `seconds`."""
        backoff = Backoff(longest=LONGEST_PAUSE, eager=EAGER)
        while True:
            try:
                async with asyncio.timeout(seconds):
                    answer = await request()
            except TimeoutError:
                self._down(Outage(f"no answer in {seconds:.0f} seconds"))
                await _until_alive(client)
                # The server may only be slow.
                seconds *= 2
            except Outage as outage:
                if not isinstance(outage, Throttled):
                    self._down(outage)
                await asyncio.sleep(pause_after(outage, backoff))
            else:
                self.is_down = False
                self._desk.connected()
                return answer

    async def once(self, request: Awaitable[T]) -> T:
        """For a request that the sync loop waits for, but can do without."""
        try:
            async with asyncio.timeout(GRACE):
                return await request
        except TimeoutError:
            self._down(outage := Outage(f"no answer in {GRACE:.0f} seconds"))
            raise outage from None

    def _down(self, outage: Outage) -> None:
        self.is_down = True
        self._desk.disconnected(str(outage))


async def _until_alive(client: Client) -> None:
    """Asks on a new connection each time, because one that hangs may never recover."""
    while True:
        # An error is an answer too. The request that hung then meets it, and waits as usual.
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE):
                with suppress(Outage, Refused):
                    await client.exchange("GET", "/_matrix/client/versions")
            return
