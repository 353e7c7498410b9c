"""Reads every row of every table, and finds those that are damaged."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from sd_core.api import Entry
from sd_core.ports import Message, Press
from sd_core.runtime.store import tables
from sd_core.runtime.store.damage import UNREADABLE
from sd_core.runtime.store.database import Database
from sd_core.runtime.store.erasures import Job
from sd_core.runtime.store.history import read_whole_point
from sd_core.runtime.store.messages import Copy
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox import read_waiting
from sd_core.runtime.store.pictures import id_of
from sd_core.runtime.store.waiting import WaitingCommand

_TYPES = {"TEXT": "'text'", "INTEGER": "'integer'", "REAL": "'real'", "BLOB": "'blob', 'text'"}


def _json(shape: Any) -> Callable[[Any], object]:
    read = msgspec.json.Decoder(shape).decode
    return lambda row: row[0] is None or read(row[0])


def _as_texts(row: Iterable[bytes | None]) -> list[str]:
    return [value.decode() for value in row if value]


def _require_whole(row: tuple[str, bytes]) -> None:
    if id_of(row[1]) != row[0]:
        raise ValueError("its bytes have changed")


_CONTENTS: dict[str, tuple[str, Callable[[Any], object]]] = {
    "campaigns": ("id, document", lambda row: tables.decode_sound(*row)),
    "history": ("entry", _json(Entry)),
    "undo_points": ("campaign, point", lambda row: read_whole_point(*row)),
    "pictures": ("id, CAST(content AS BLOB)", _require_whole),
    "own_rules": ("id, CAST(content AS BLOB)", _require_whole),
    "rooms": ("rules", _json(list[str])),
    "offers": ("offer", _json(StoredOffer)),
    "outbox": ("id, letter, seal, part, rank", read_waiting),
    "messages": ("copy", _json(Copy)),
    "held": ("input", _json(Message | Press)),
    "waiting": ("command", _json(WaitingCommand)),
    "erasures": ("job", _json(Job)),
}
"""The columns that hold more than a plain value, and how the bot reads them."""
_CAMPAIGN_COLUMN = {
    "campaigns": "id",
    "history": "campaign",
    "pictures": "campaign",
    "own_rules": "campaign",
    "undo_points": "campaign",
}


class DamagedRow(NamedTuple):
    table: str
    key: str
    campaign: str
    """Empty unless the row is part of a campaign or of its past."""


def damaged_rows(sql: Database) -> Iterator[DamagedRow]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    for table in sql.column(query):
        columns = sql("SELECT name, type, pk FROM pragma_table_info(?)", table).fetchall()
        key = " || ' ' || ".join(f'"{name}"' for name, _, in_key in columns if in_key) or "rowid"
        well_typed = " AND ".join(
            f"typeof(\"{name}\") IN ({_TYPES[kind]}, 'null')" for name, kind, _ in columns
        )
        as_bytes = ", ".join(f'CAST("{name}" AS BLOB)' for name, _, _ in columns)
        contents, read = _CONTENTS.get(table, (as_bytes, _as_texts))
        owner = _CAMPAIGN_COLUMN.get(table, "''")
        rows = sql(f"SELECT {key}, {owner}, {well_typed}, {contents} FROM {table}")
        for name, campaign, is_well_typed, *values in rows:
            if not (is_well_typed and _can_read(read, values)):
                yield DamagedRow(table, str(name), str(campaign))


def describe(rows: Iterable[DamagedRow]) -> Iterator[str]:
    """A line for each table and campaign, with what the admin can do."""
    for (table, campaign), count in Counter((row.table, row.campaign) for row in rows).items():
        if table == "campaigns":
            yield (
                f"Campaign {campaign} cannot be read. At its next command the bot takes it back "
                "to its latest undo point, if it has one. Otherwise restore a backup, or delete "
                f"it with `shotgun-diaries forget {campaign}`."
            )
        else:
            whose = f" of campaign {campaign}" if campaign else ""
            yield (
                f"In the table {table}, {count} {'row' if count == 1 else 'rows'}{whose} cannot "
                "be read. The bot skips damaged rows. To get them back, restore a backup."
            )


def _can_read(read: Callable[[Any], object], values: list[Any]) -> bool:
    try:
        read(values)
    except UNREADABLE:
        return False
    return True
