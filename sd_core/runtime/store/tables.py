"""A campaign as the tables of a TinyDB database, and that database as one row's document."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct
from tinydb import TinyDB
from tinydb.storages import Storage

from sd_core.api import Campaign

Tables = dict[str, dict[str, Any]]
Rows = Mapping[str, Sequence[Mapping[str, Any]]]
"""By table."""
_LISTS = ("players", "survivors", "truths")


def rows_of(campaign: Campaign) -> Rows:
    fields = msgspec.to_builtins(campaign)
    rows = {name: fields.pop(name, []) for name in _LISTS}
    slots = [{"name": name, **slot} for name, slot in fields.pop("slots", {}).items()]
    return {**rows, "slots": slots, "campaign": [fields]}


def campaign_of(rows: Rows) -> Campaign:
    """Raises ValueError, LookupError or TypeError if they are not one."""
    slots = {slot["name"]: slot for slot in rows["slots"]}
    return msgspec.convert({**rows["campaign"][0], **rows, "slots": slots}, Campaign)


def read_rows(tables: Tables) -> Rows:
    database = TinyDB(tables, storage=_RowStorage)
    return {name: database.table(name).all() for name in (*_LISTS, "slots", "campaign")}


def insert_rows(database: TinyDB, rows: Rows) -> None:
    for name, table in rows.items():
        database.table(name).insert_multiple(table)


class Document(Struct, frozen=True):
    """One state of the database. Nothing in it is ever changed, so it can be shared and kept."""

    encoded: bytes = b""
    tables: Tables = {}
    rows: Rows = {}

    @classmethod
    def decode(cls, encoded: bytes) -> Self:
        tables = msgspec.json.decode(encoded)
        return cls(encoded, tables, read_rows(tables))

    def revised(self, campaign: Campaign) -> "Document | None":
        """With the tables that differ written anew, or None if none does."""
        rows = rows_of(campaign)
        changed = {name: table for name, table in rows.items() if table != self.rows.get(name)}
        if not changed:
            return None
        tables: Tables = self.tables | {name: {} for name in changed}
        insert_rows(TinyDB(tables, storage=_RowStorage), changed)
        return Document(msgspec.json.encode(tables), tables, rows)


class _RowStorage(Storage):
    """TinyDB writes after every change; the row is written once, from what is left in `tables`."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def read(self) -> Tables:
        return self._tables

    def write(self, data: Tables) -> None:
        self._tables.update(data)
