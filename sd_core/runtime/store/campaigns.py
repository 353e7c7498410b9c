"""Each campaign is a TinyDB database, kept in one row so that it commits with all the rest."""

from typing import Any

import msgspec
from tinydb import TinyDB
from tinydb.storages import Storage

from sd_core.api import Campaign
from sd_core.runtime.store.database import Database

Tables = dict[str, dict[str, Any]]
_LISTS = ("players", "survivors", "truths")


class DamagedCampaign(Exception):
    """Its argument is the campaign's id."""


class RowStorage(Storage):
    """TinyDB writes after every change; the row is written once, from what is left here."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    def read(self) -> Tables:
        return self.tables

    def write(self, data: Tables) -> None:
        self.tables = data


def write_campaign(database: TinyDB, campaign: Campaign) -> None:
    fields = msgspec.to_builtins(campaign)
    for name in _LISTS:
        database.table(name).insert_multiple(fields.pop(name))
    slots = fields.pop("slots")
    database.table("slots").insert_multiple({"name": name, **slot} for name, slot in slots.items())
    database.table("campaign").insert(fields)


def read_campaign(database: TinyDB) -> Campaign:
    """Raises ValueError, LookupError, TypeError or AttributeError if it is not one."""
    fields = {
        **database.table("campaign").all()[0],
        **{name: database.table(name).all() for name in _LISTS},
        "slots": {slot["name"]: slot for slot in database.table("slots")},
    }
    return msgspec.convert(fields, Campaign)


class Campaigns:
    def __init__(self, sql: Database) -> None:
        self._sql = sql

    def load(self, campaign: str) -> tuple[Campaign, int] | None:
        """The campaign, decoded afresh, and the number of its latest step."""
        row = self._sql("SELECT document, steps FROM campaigns WHERE id = ?", campaign).fetchone()
        if not row:
            return None
        try:
            return read_campaign(TinyDB(msgspec.json.decode(row[0]), storage=RowStorage)), row[1]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamagedCampaign(campaign) from error

    def save(self, campaign: Campaign, *, steps: int, due: float | None, now: float) -> None:
        database = TinyDB({}, storage=RowStorage)
        write_campaign(database, campaign)
        self._sql(
            "INSERT INTO campaigns VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " title = ?2, phase = ?3, steps = ?4, due = ?5, saved = ?6, document = ?7",
            campaign.id,
            campaign.title,
            campaign.phase.value,
            steps,
            due,
            now,
            msgspec.json.encode(database.storage.read()),
        )

    def has(self, campaign: str) -> bool:
        return bool(self._sql.one("SELECT 1 FROM campaigns WHERE id = ?", campaign))

    def listing(self) -> list[tuple[str, str, str]]:
        """Each one's id, title and phase, oldest first."""
        return self._sql("SELECT id, title, phase FROM campaigns ORDER BY rowid").fetchall()

    def soonest(self) -> tuple[float, str] | None:
        row: tuple[float, str] | None = self._sql(
            "SELECT due, id FROM campaigns WHERE due IS NOT NULL ORDER BY due LIMIT 1"
        ).fetchone()
        return row

    def saved_after(self, now: float) -> list[str]:
        """Those with a deadline that was set by a clock ahead of this one."""
        return self._sql.column("SELECT id FROM campaigns WHERE due IS NOT NULL AND saved > ?", now)

    def clear_deadline(self, campaign: str) -> None:
        self._sql("UPDATE campaigns SET due = NULL WHERE id = ?", campaign)
