"""Which rooms play which campaign, and which addresses can be written to."""

import json

import msgspec

from sd_core.ports import Room
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table

WITH_CHILDREN = "({0} = ?1 OR ({0} > ?1 || '/' AND {0} < ?1 || '0'))"
"""A room and those under it: "0" is the character after "/"."""

_read_rules = msgspec.json.Decoder(list[str]).decode


def platform_of(address: str) -> str:
    return address.partition(":")[0]


class Rooms(Table):
    """The rooms that have, or have had, a campaign."""

    def campaign_in(self, room: Room) -> str | None:
        """Also notes what the room is now called."""
        now = room.name, room.encrypted, room.id
        query = "SELECT campaign, name = ? AND encrypted = ? FROM rooms WHERE id = ?"
        if (row := self._sql(query, *now).fetchone()) and not row[1]:
            self._sql("UPDATE rooms SET name = ?, encrypted = ? WHERE id = ?", *now)
        return row[0] if row else None

    def campaigns_under(self, room: str) -> list[str]:
        return self._sql.column(
            "SELECT DISTINCT campaign FROM rooms"
            f" WHERE {WITH_CHILDREN.format('id')} AND campaign NOT NULL",
            room,
        )

    def campaign_at(self, room: str) -> str | None:
        return self._sql.text("SELECT campaign FROM rooms WHERE id = ?", room)

    def last_rules(self, room: str) -> list[str] | None:
        rules = self._sql.one("SELECT rules FROM rooms WHERE id = ?", room)
        return read_or_skip(_read_rules, rules, "rooms", room) if rules else None

    def of(self, campaign: str) -> list[Room]:
        """The room where it began comes first."""
        rows = self._sql(
            "SELECT id, name, encrypted FROM rooms WHERE campaign = ? ORDER BY linked", campaign
        )
        return [Room(room, name, bool(encrypted)) for room, name, encrypted in rows]

    def addresses_of(self, campaign: str) -> list[str]:
        return self._sql.column("SELECT id FROM rooms WHERE campaign = ? ORDER BY linked", campaign)

    def attach(self, room: Room, campaign: str) -> None:
        self._sql(
            "REPLACE INTO rooms SELECT ?, ?, ?, ?4, coalesce(max(linked), 0) + 1, NULL"
            " FROM rooms WHERE campaign = ?4",
            room.id,
            room.name,
            room.encrypted,
            campaign,
        )

    def detach(self, room: str, rules: list[str]) -> None:
        self._sql(
            "UPDATE rooms SET campaign = NULL, rules = ? WHERE id = ?", json.dumps(rules), room
        )

    def move(self, old: str, new: str) -> None:
        """A campaign that has already begun under the new id stays."""
        self._sql(f"DELETE FROM rooms WHERE {WITH_CHILDREN.format('id')} AND campaign IS NULL", new)
        columns = {"rooms": "id", "presence": "room"}
        columns |= dict.fromkeys(("outbox", "held", "languages"), "address")
        for table, column in columns.items():
            self._sql(
                f"UPDATE OR IGNORE {table} SET {column} = ?2 || substr({column}, length(?1) + 1)"
                f" WHERE {WITH_CHILDREN.format(column)}",
                old,
                new,
            )
        self.open(old)

    def is_closed(self, address: str) -> bool:
        """Whether it is closed, or the room above it is closed with all that is under it."""
        query = "SELECT 1 FROM closed WHERE address = ? OR (address = ? AND NOT alone)"
        return bool(self._sql.one(query, address, address.rpartition("/")[0]))

    def is_encrypted(self, room: str) -> bool:
        return bool(self._sql.one("SELECT encrypted FROM rooms WHERE id = ?", room))

    def is_watched(self, campaign: str) -> bool:
        """Whether any of its rooms is open."""
        return not all(map(self.is_closed, self.addresses_of(campaign)))

    def close(self, address: str, *, alone: bool = False) -> None:
        self._sql("REPLACE INTO closed VALUES (?, ?)", address, alone)

    def open(self, address: str) -> None:
        """Also opens the rooms above and under it, but not those that were closed alone."""
        self._sql(
            "DELETE FROM closed WHERE address = ?1"
            f" OR (NOT alone AND ({WITH_CHILDREN.format('address')} OR address = ?2))",
            address,
            address.rpartition("/")[0],
        )
