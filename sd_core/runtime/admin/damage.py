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

_Row = dict[str, Any]
_TYPES: dict[str, Any] = {"TEXT": str, "INTEGER": int, "REAL": float, "BLOB": bytes | str}
_PART_OF_A_CAMPAIGN = ("history", "pictures", "own_rules", "undo_points")


def _json(column: str, shape: Any) -> Callable[[_Row], object]:
    read = msgspec.json.Decoder(shape).decode
    return lambda row: row[column] is None or read(row[column])


def _require_whole(row: _Row) -> None:
    if id_of(row["content"]) != row["id"]:
        raise ValueError("its bytes have changed")


_READERS: dict[str, Callable[[_Row], object]] = {
    "campaigns": lambda row: tables.decode_sound(row["id"], row["document"]),
    "history": _json("entry", Entry),
    "undo_points": lambda row: read_whole_point(row["campaign"], row["point"]),
    "pictures": _require_whole,
    "own_rules": _require_whole,
    "rooms": _json("rules", list[str]),
    "offers": _json("offer", StoredOffer),
    "outbox": lambda row: read_waiting([row[c] for c in ("id", "letter", "seal", "part", "rank")]),
    "messages": _json("copy", Copy),
    "held": _json("input", Message | Press),
    "waiting": _json("command", WaitingCommand),
    "erasures": _json("job", Job),
}
"""How the bot reads the rows that hold more than plain values."""


class DamagedRow(NamedTuple):
    table: str
    key: tuple[object, ...]
    campaign: str
    """Empty unless the row is part of a campaign or of its past."""


def damaged_rows(sql: Database) -> Iterator[DamagedRow]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    for table in sql.column(query):
        columns = sql("SELECT name, type, pk FROM pragma_table_info(?)", table).fetchall()
        names = [name for name, _, _ in columns]
        types = [_TYPES[kind] | None for _, kind, _ in columns]
        for values in sql.with_damaged_rows(f"SELECT * FROM {table}"):
            row = dict(zip(names, values, strict=True))
            if not (all(map(isinstance, values, types)) and _can_read(table, row)):
                key = tuple(row[name] for name, _, is_in_key in columns if is_in_key)
                yield DamagedRow(table, key, _campaign_of(table, row))


def _can_read(table: str, row: _Row) -> bool:
    try:
        _READERS.get(table, bool)(row)
    except UNREADABLE:
        return False
    return True


def _campaign_of(table: str, row: _Row) -> str:
    if table != "campaigns" and table not in _PART_OF_A_CAMPAIGN:
        return ""
    campaign = row["id" if table == "campaigns" else "campaign"]
    return campaign if isinstance(campaign, str) else "?"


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
