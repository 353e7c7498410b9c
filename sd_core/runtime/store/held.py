"""Inputs that wait: for their turn in a flood, or for a file. A room's senders take turns."""

import json
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from sd_core.ports import Message, Press
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table

_read = msgspec.json.Decoder(Message | Press).decode


class Held(Table):
    """The queue of commands that wait, for each address."""

    def add(self, address: str, said: Message | Press) -> int:
        """Returns its number, which an input that is gone may have had."""
        row = self._sql(
            "INSERT INTO held VALUES (NULL, ?1, ?2, coalesce("
            " (SELECT max(turn) + 1 FROM held WHERE address = ?1 AND sender = ?2),"
            " (SELECT min(turn) + 1 FROM held WHERE address = ?1), 0), ?3)",
            address,
            said.sender.id,
            msgspec.json.encode(said),
        )
        return row.lastrowid or 0

    def count_from(self, address: str, sender: str) -> int:
        query = "SELECT count(*) FROM held WHERE address = ? AND sender = ?"
        return int(self._sql.one(query, address, sender))

    def count_in(self, address: str) -> int:
        return int(self._sql.one("SELECT count(*) FROM held WHERE address = ?", address))

    def addresses(self) -> list[str]:
        return self._sql.column("SELECT DISTINCT address FROM held WHERE typeof(address) = 'text'")

    def first(
        self, address: str, *, but: Sequence[int], nor_from: Sequence[str]
    ) -> tuple[int, str] | None:
        """The number and the sender of the next input."""
        row: tuple[int, str] | None = self._sql(
            "SELECT id, sender FROM held WHERE address = ?"
            " AND id NOT IN (SELECT value FROM json_each(?))"
            " AND sender NOT IN (SELECT value FROM json_each(?)) ORDER BY turn, id LIMIT 1",
            address,
            json.dumps(but),
            json.dumps(nor_from),
        ).fetchone()
        return row

    def has(self, number: int) -> bool:
        return bool(self._sql.one("SELECT 1 FROM held WHERE id = ?", number))

    def input(self, number: int) -> Message | Press | None:
        """None if it is gone or damaged."""
        row = self._sql("SELECT address, input FROM held WHERE id = ?", number).fetchone()
        said: Message | Press | None = row and read_or_skip(_read, row[1], "held", number)
        # The room may have been given a new id meanwhile.
        return said and replace(said, room=said.room and replace(said.room, id=row[0]))

    def messages_at(self, address: str, ref: str) -> Iterator[tuple[int, Message]]:
        query = "SELECT id FROM held WHERE address = ? AND instr(input, ?)"
        for number in self._sql.column(query, address, b'"ref":' + msgspec.json.encode(ref)):
            if isinstance(said := self.input(number), Message) and said.ref == ref:
                yield number, said

    def rewrite(self, number: int, said: Message) -> None:
        self._sql("UPDATE held SET input = ? WHERE id = ?", msgspec.json.encode(said), number)

    def remove(self, number: int) -> bool:
        return bool(self._sql("DELETE FROM held WHERE id = ?", number).rowcount)
