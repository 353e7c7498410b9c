"""The queue of updates, which forgets one only when a poll's offset has passed it."""

import asyncio
from contextlib import suppress
from itertools import count

from tests.support.bot_api.refusal import Refusal

OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}


class Updates:
    def __init__(self) -> None:
        self.pending: list[dict] = []
        self.allowed: list[str] = []
        self.offset: int | None = None
        """That of the latest poll."""
        self._ids = count(1000)
        self._waiting: asyncio.Future | None = None

    def push(self, kind: str, content: object) -> None:
        if kind in self.allowed if self.allowed else kind not in OPT_IN:
            self.pending.append({"update_id": next(self._ids), kind: content})
            self.wake()

    def restart_ids(self, first: int) -> None:
        """As after a week with no update."""
        self._ids = count(first)

    def wake(self, refusal: Refusal | None = None) -> None:
        """Ends the long poll that is waiting, if any."""
        if self._waiting and not self._waiting.done():
            self._waiting.set_result(refusal)

    async def poll(self, offset: int | None, limit: int, wait: float) -> list[dict]:
        self.wake(Refusal(409, "Conflict: terminated by other getUpdates request"))
        self.offset = offset
        self._confirm(offset)
        if wait and not self.pending:
            self._waiting = waiting = asyncio.get_running_loop().create_future()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    if refusal := await waiting:
                        raise refusal
            self._confirm(offset)
        return self.pending[:limit]

    def _confirm(self, offset: int | None) -> None:
        self.pending = [update for update in self.pending if update["update_id"] >= (offset or 0)]
