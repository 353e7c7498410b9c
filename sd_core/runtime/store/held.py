"""The commands of a flood, stored until their turn. In each room the senders take turns."""

import msgspec
from msgspec.structs import replace

from sd_core.ports import Message, Press
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Database

_read = msgspec.json.Decoder(Message | Press).decode


class Held:
    """The queue of commands that wait, for each address."""

    def __init__(self, sql: Database) -> None:
        self._sql = sql

    def add(self, address: str, said: Message | Press) -> None:
        self._sql(
            "INSERT INTO held VALUES (NULL, ?1, ?2, coalesce("
            " (SELECT max(turn) + 1 FROM held WHERE address = ?1 AND sender = ?2),"
            " (SELECT min(turn) + 1 FROM held WHERE address = ?1), 0), ?3)",
            address,
            said.sender.id,
            msgspec.json.encode(said),
        )

    def count_from(self, address: str, sender: str) -> int:
        query = "SELECT count(*) FROM held WHERE address = ? AND sender = ?"
        return int(self._sql.one(query, address, sender))

    def count_in(self, address: str) -> int:
        return int(self._sql.one("SELECT count(*) FROM held WHERE address = ?", address))

    def addresses(self) -> list[str]:
        return self._sql.column("SELECT DISTINCT address FROM held WHERE typeof(address) = 'text'")

    def next_sender(self, address: str) -> str:
        query = "SELECT sender FROM held WHERE address = ? ORDER BY turn, id LIMIT 1"
        return str(self._sql.one(query, address))

    def first(self, address: str) -> tuple[int, Message | Press | None] | None:
        """Its number, and the input unless that is damaged."""
        row = self._sql(
            "SELECT id, input FROM held WHERE address = ? ORDER BY turn, id LIMIT 1", address
        ).fetchone()
        if not row:
            return None
        said: Message | Press | None = read_or_skip(_read, row[1], "held", row[0])
        # The room may have been given a new id meanwhile.
        return row[0], said and replace(said, room=said.room and replace(said.room, id=address))

    def remove(self, number: int) -> bool:
        return bool(self._sql("DELETE FROM held WHERE id = ?", number).rowcount)
