"""A campaign as the tables of a TinyDB database."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from tinydb import TinyDB
from tinydb.storages import Storage

from sd_core.api import Campaign

Tables = dict[str, dict[str, Any]]
_LISTS = ("players", "survivors", "truths")


class RowStorage(Storage):
    """TinyDB writes after every change; the row is written once, from what is left here."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    def read(self) -> Tables:
        return self.tables

    def write(self, data: Tables) -> None:
        self.tables = data


class CampaignTables:
    def __init__(self, database: TinyDB) -> None:
        self.database = database
        self._known: Mapping[str, Sequence[Mapping[str, Any]]] = {}

    def read(self) -> Campaign:
        """Raises ValueError, LookupError, TypeError or AttributeError if it is not one."""
        table, stored = self.database.table, self.database.storage.read() or {}
        self._known = rows = {
            name: table(name).all() if stored.get(name) else []
            for name in (*_LISTS, "slots", "campaign")
        }
        slots = {slot["name"]: slot for slot in rows["slots"]}
        return msgspec.convert({**rows["campaign"][0], **rows, "slots": slots}, Campaign)

    def write(self, campaign: Campaign) -> bool:
        """Replaces only the tables that differ, and says whether any did."""
        fields = msgspec.to_builtins(campaign)
        rows = {name: fields.pop(name) for name in _LISTS}
        rows["slots"] = [{"name": name, **slot} for name, slot in fields.pop("slots").items()]
        rows["campaign"] = [fields]
        changed = [name for name in rows if rows[name] != self._known.get(name)]
        for name in changed:
            table = self.database.table(name)
            table.truncate()
            table.insert_multiple(rows[name])
        self._known = rows
        return bool(changed)
