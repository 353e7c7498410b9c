"""What is waiting to be sent, in one queue for each room or person."""

import logging
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Database
from sd_core.runtime.store.outbox_items import Item, Rank
from sd_core.runtime.store.rooms import WITH_CHILDREN
from sd_core.runtime.system.clock import Clock
from sd_core.text.spans import Span, excerpt

MOST_WAITING = 5000
LONGEST_WAIT = 14 * 86_400
"""Seconds that an item waits for someone who cannot be reached."""
_LONGEST_TEXT = 200_000
"""Characters. It is more than a chat is ever sent of one item."""
_MOST_MERGED = 100

log = logging.getLogger(__name__)


class Waiting(Struct):
    """An item in its queue."""

    id: int
    item: Item
    seal: int | None
    part: int
    """How many pieces of a long item have gone."""


_read_item = msgspec.json.Decoder(Item).decode


def read_waiting(row: Sequence[Any]) -> Waiting:
    """Raises if the row is damaged."""
    number, stored, seal, part, rank = row
    item = _read_item(stored)
    if item.rank != rank or not isinstance(part, int) or part < 0:
        raise ValueError("the columns do not match the item")
    return Waiting(number, item, seal, part)


class Outbox:
    """The queues. An item stays here until the platform has taken it."""

    def __init__(self, sql: Database, clock: Clock) -> None:
        self._sql, self._clock = sql, clock
        self.dirty: set[str] = set()
        """The addresses with new items. The host clears it when it wakes their senders."""
        self.stale_boards: dict[str, bool] = {}
        """The rooms whose game has changed, each with whether the change is urgent."""
        self.aside: set[str] = set()
        """The keys of the messages that their queues pass over for now."""
        self.last_said: dict[str, str] = {}
        """By address: the ref of the latest message there, if that is a person's."""
        self._overflowing: set[str] = set()
        self._highest_erased = 0
        """A sender may still hold an erased item, so no new one may get its id."""

    def refresh_board(self, room: str, *, urgent: bool = False) -> None:
        self.stale_boards[room] = urgent or self.stale_boards.get(room, False)

    def add(self, address: str, item: Item) -> None:
        if sum(len(span.text) for span in item.text) > _LONGEST_TEXT:
            item.text = (*excerpt(item.text, 0, _LONGEST_TEXT), Span("…"))
        row = self._sql(
            "INSERT INTO outbox (id, address, rank, key, letter, made, source)"
            " VALUES (max(coalesce((SELECT max(id) FROM outbox), 0), ?) + 1, ?, ?, ?, ?, ?, ?)",
            self._highest_erased,
            address,
            int(item.rank),
            item.key,
            msgspec.json.encode(item),
            self._clock.now(),
            item.source or None,
        )
        self.dirty.add(address)
        # No queue is longer than the highest id, so most items need no count.
        if (row.lastrowid or 0) > MOST_WAITING and self.count(address) > MOST_WAITING:
            self._sql(
                "DELETE FROM outbox WHERE id = (SELECT id FROM outbox"
                " WHERE address = ? AND seal IS NULL ORDER BY rank DESC, id LIMIT 1)",
                address,
            )
            if address not in self._overflowing:
                log.warning("The queue for %s is full: its oldest messages are dropped.", address)
            self._overflowing.add(address)

    def count(self, address: str) -> int:
        return int(self._sql.one("SELECT count(*) FROM outbox WHERE address = ?", address))

    def addresses(self) -> list[str]:
        query = "SELECT address FROM outbox GROUP BY address ORDER BY min(id)"
        return [address for address in self._sql.column(query) if isinstance(address, str)]

    def addresses_under(self, address: str) -> list[str]:
        """That address and the rooms under it, if they have items."""
        query = f"SELECT DISTINCT address FROM outbox WHERE {WITH_CHILDREN.format('address')}"
        return self._sql.column(query, address)

    def first(self, address: str) -> Waiting | None:
        return next(iter(self._select(address, Rank.REPLY, Rank.SPARE, 1)), None)

    def queue(self, address: str, rank: Rank, most: int = _MOST_MERGED) -> list[Waiting]:
        return self._select(address, rank, rank, most)

    def addresses_with(self, key: str) -> list[str]:
        return self._sql.column("SELECT DISTINCT address FROM outbox WHERE key = ?", key)

    def set_aside(self, key: str) -> None:
        self.aside.add(key)
        self.dirty.update(self.addresses_with(key))

    def bring_back(self, key: str) -> None:
        self.aside.discard(key)
        self.dirty.update(self.addresses_with(key))

    def rewrite(self, waiting: Waiting) -> None:
        self._sql(
            "UPDATE outbox SET rank = ?, seal = ?, part = ?, letter = ? WHERE id = ?",
            int(waiting.item.rank),
            waiting.seal,
            waiting.part,
            msgspec.json.encode(waiting.item),
            waiting.id,
        )

    def seal(self, batch: list[Waiting], seal: int | None) -> None:
        for waiting in batch:
            self._sql("UPDATE outbox SET seal = ? WHERE id = ?", seal, waiting.id)

    def remove(self, batch: list[Waiting]) -> None:
        for waiting in batch:
            self._sql("DELETE FROM outbox WHERE id = ?", waiting.id)

    def recall(self, address: str, rank: Rank, key: str) -> None:
        """Takes back the items of that message whose sending has not begun."""
        self._sql(
            "DELETE FROM outbox WHERE address = ? AND rank = ? AND key = ?"
            " AND seal IS NULL AND NOT part",
            address,
            int(rank),
            key,
        )

    def erase(self, source: str) -> None:
        """Deletes the items that repeat that message, even if their sending has begun."""
        self.drop(self._sql.column("SELECT id FROM outbox WHERE source = ?", source))

    def drop(self, numbers: Sequence[int]) -> None:
        self._highest_erased = max([self._highest_erased, *numbers])
        for number in numbers:
            self._sql("DELETE FROM outbox WHERE id = ?", number)

    def drop_at(self, address: str) -> None:
        self.drop(self._sql.column("SELECT id FROM outbox WHERE address = ?", address))

    def mentioning(self, key: str) -> list[Waiting]:
        """The items, at any address, that have this id in them."""
        query = "SELECT id, letter, seal, part, rank FROM outbox WHERE instr(letter, ?)"
        return list(filter(None, map(_read, self._sql(query, key).fetchall())))

    def prune(self, now: float) -> list[tuple[str, Item]]:
        """Deletes the old items that are damaged, or whose address is closed."""
        # The system clock may have been set back since.
        self._sql("UPDATE outbox SET made = ?1 WHERE made > ?1", now)
        old = self._sql(
            "SELECT id, letter, seal, part, rank, EXISTS (SELECT 1 FROM closed"
            "  WHERE closed.address = outbox.address OR (NOT alone AND closed.address ="
            "   substr(outbox.address, 1, instr(outbox.address, '/') - 1)))"
            ", address FROM outbox WHERE made < ?",
            now - LONGEST_WAIT,
        )
        expired = [(row, to) for *row, is_closed, to in old if is_closed or not _read(row)]
        self.drop([row[0] for row, _ in expired])
        if expired:
            log.info("Messages that were dropped after waiting too long: %d", len(expired))
        return [(to, waiting.item) for row, to in expired if (waiting := _read(row))]

    def _select(self, address: str, best: Rank, worst: Rank, most: int) -> list[Waiting]:
        rows = self._sql(
            "SELECT id, letter, seal, part, rank FROM outbox"
            " WHERE address = ? AND rank BETWEEN ? AND ? ORDER BY rank, id",
            address,
            int(best),
            int(worst),
        )
        with closing(rows):
            readable = filter(None, map(_read, rows))
            return list(islice((w for w in readable if w.item.key not in self.aside), most))


def _read(row: Sequence[Any]) -> Waiting | None:
    return read_or_skip(read_waiting, row, "outbox", row[0])
