"""The commands of a flood, stored until their turn. In each room the senders take turns."""

import msgspec
from msgspec.structs import replace

from sd_core.ports import Message, Press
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
        return self._sql.column("SELECT DISTINCT address FROM held")

    def first(self, address: str) -> tuple[int, Message | Press] | None:
        row = self._sql(
            "SELECT id, input FROM held WHERE address = ? ORDER BY turn, id LIMIT 1", address
        ).fetchone()
        if not row:
            return None
        said: Message | Press = _read(row[1])
        # The room may have been given a new id meanwhile.
        return row[0], replace(said, room=said.room and replace(said.room, id=address))

    def remove(self, number: int) -> bool:
        return bool(self._sql("DELETE FROM held WHERE id = ?", number).rowcount)
