"""What TinyDB does, and what SQLite does.

TinyDB holds the documents. A campaign is a small TinyDB database, with tables for its players,
survivors, truths and plugin slots. An export is the same database in a file, with two more tables
for its past. Migrations change both through TinyDB's queries, so they are written once.

SQLite holds each campaign's database in one row, and all that grows or is shared between
campaigns. It makes a step one transaction, which TinyDB's own files cannot do.
"""

from typing import Any

import msgspec
from tinydb import TinyDB
from tinydb.storages import Storage

from sd_core.api import Campaign
from sd_core.engine.installed.result_checks import has_sound_ids

Tables = dict[str, dict[str, Any]]
"""A TinyDB database as JSON: each table's documents, by their ids."""

_LISTS = ("players", "survivors", "truths")


def open_tables(tables: Tables) -> TinyDB:
    """A database that reads and changes `tables` in place."""
    return TinyDB(tables, storage=_InMemory)


def write_campaign(database: TinyDB, campaign: Campaign) -> None:
    """The database must be empty."""
    fields = msgspec.to_builtins(campaign)
    for name in _LISTS:
        database.table(name).insert_multiple(fields.pop(name, []))
    slots = fields.pop("slots", {})
    database.table("slots").insert_multiple({"name": name, **slot} for name, slot in slots.items())
    database.table("campaign").insert(fields)


def read_campaign(database: TinyDB) -> Campaign:
    """Raises ValueError, LookupError or TypeError if the database is not a campaign."""
    [fields] = database.table("campaign").all()
    lists = {name: database.table(name).all() for name in _LISTS}
    slots = {slot["name"]: slot for slot in database.table("slots")}
    return msgspec.convert({**fields, **lists, "slots": slots}, Campaign)


def encode(campaign: Campaign) -> bytes:
    tables: Tables = {}
    write_campaign(open_tables(tables), campaign)
    return msgspec.json.encode(tables)


def decode_sound(campaign_id: str, document: bytes) -> Campaign:
    tables = msgspec.json.decode(document, type=Tables)
    return sound(campaign_id, read_campaign(open_tables(tables)))


def sound(campaign_id: str, campaign: Campaign) -> Campaign:
    """Raises ValueError for a campaign that has the right types, but could not be played."""
    if campaign.id != campaign_id or not has_sound_ids(campaign):
        raise ValueError("the ids are wrong")
    return campaign


class _InMemory(Storage):
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def read(self) -> Tables:
        return self._tables

    def write(self, data: Tables) -> None:
        self._tables.update(data)
