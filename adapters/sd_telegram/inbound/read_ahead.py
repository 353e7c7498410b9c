"""Updates that were fetched ahead of their turn, so that a quiet chat need not wait behind a flood.

Telegram forgets an update once a later one is asked for. So each batch is stored first, and stays
until all are handled. After a restart they are handled again, and the core skips what it has seen.
"""

import json
import re
from collections import deque
from contextlib import suppress
from heapq import nsmallest
from itertools import count
from typing import Any

from sd_core.ports import Desk

MOST_BYTES = 4_000_000
_UPDATES_IN_A_TURN = 30
"""Between two turns the poller takes in the updates that have arrived."""

RawUpdate = dict[str, Any]


class ReadAhead:
    """A queue for each chat. It is true while anything is stored."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._queues: dict[str, deque[RawUpdate]] = {}
        self._batches = self._size = 0
        for number in count():
            if not (stored := desk.recall(_key(number))):
                break
            self._enqueue(stored)

    def __bool__(self) -> bool:
        return bool(self._batches)

    @property
    def is_full(self) -> bool:
        return self._size >= MOST_BYTES

    async def add(self, batch: list[RawUpdate]) -> None:
        if batch:
            await self._desk.remember({_key(self._batches): (stored := json.dumps(batch))})
            self._enqueue(stored)

    def next_turn(self) -> list[RawUpdate]:
        """The chats give one update each, and those with the fewest waiting go first."""
        queues, turn = self._queues, list[RawUpdate]()
        while queues and (room := _UPDATES_IN_A_TURN - len(turn)):
            for chat in nsmallest(room, queues, lambda each: len(queues[each])):
                turn.append(queues[chat].popleft())
                if not queues[chat]:
                    del queues[chat]
        return turn

    async def end_turn(self) -> None:
        if not self._queues:
            await self._desk.remember(dict.fromkeys(map(_key, range(self._batches))))
            self._batches = self._size = 0

    def _enqueue(self, stored: str) -> None:
        self._batches, self._size = self._batches + 1, self._size + len(stored)
        # A damaged row is skipped.
        with suppress(ValueError, TypeError):
            for update in json.loads(stored):
                self._queues.setdefault(_chat_of(update), deque()).append(update)


async def forget(desk: Desk, user: int) -> None:
    """Takes each update that mentions the person out of the stored batches, handled or not."""
    mention, changes = re.compile(rf'"id": {user}\b'), {}
    for key, stored in desk.recall_all("ahead:").items():
        if mention.search(stored):
            kept = [each for each in json.loads(stored) if not mention.search(json.dumps(each))]
            changes[key] = json.dumps(kept)
    await desk.remember(changes)


def _key(number: int) -> str:
    return f"ahead:{number}"


def _chat_of(update: RawUpdate) -> str:
    """A press has its chat in its message. The text is empty for an update that has none."""
    for event in update.values() if isinstance(update, dict) else ():
        with suppress(LookupError, TypeError, AttributeError):
            return str(event.get("message", event)["chat"]["id"])
    return ""
