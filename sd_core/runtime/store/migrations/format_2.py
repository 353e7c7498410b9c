"""From format 1 to format 2.

It works on plain JSON and imports no model, so that it stays right when the model changes.
Entries of the history are not touched: they keep their text as it was told.
"""

import sqlite3
import time
from base64 import b64decode, b64encode
from typing import Any

from msgspec import json, msgpack
from tinydb import TinyDB, where

from sd_core.runtime.store.migrations.rows import convert_rows
from sd_core.runtime.store.tables import open_tables

Json = dict[str, Any]

_SCHEMA = """
ALTER TABLE history ADD COLUMN source TEXT;
ALTER TABLE history ADD COLUMN lasting INTEGER NOT NULL DEFAULT 0;
CREATE INDEX history_by_source ON history (source) WHERE source IS NOT NULL;
CREATE INDEX members_by_played ON members (account, played DESC);
ALTER TABLE moments RENAME TO undo_points;
ALTER TABLE undo_points RENAME COLUMN moment TO point;
ALTER TABLE closed ADD COLUMN alone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN made REAL NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN source TEXT;
CREATE TABLE languages (
    address TEXT PRIMARY KEY,
    chosen TEXT NOT NULL DEFAULT '',
    client TEXT NOT NULL DEFAULT '',
    room TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
CREATE TABLE questions (
    address TEXT NOT NULL,
    account TEXT NOT NULL,
    expires REAL NOT NULL,
    token TEXT,
    input BLOB,
    PRIMARY KEY (address, account)
) WITHOUT ROWID;
CREATE TABLE latest_choices (address TEXT PRIMARY KEY, ref TEXT NOT NULL) WITHOUT ROWID;
"""


def database(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA.split(";"):
        connection.execute(statement)
    connection.execute("UPDATE outbox SET made = ?", (time.time(),))
    convert_rows(connection, "campaigns", "document", _document)
    convert_rows(connection, "undo_points", "point", _stored_point)
    convert_rows(connection, "offers", "offer", _offer)
    convert_rows(connection, "outbox", "letter", _letter)


def export(file: TinyDB) -> None:
    _campaign_tables(file)
    file.table("moments").update(_exported_point)


def _document(stored: bytes) -> bytes:
    tables = json.decode(stored)
    _campaign_tables(open_tables(tables))
    return json.encode(tables)


def _campaign_tables(tables: TinyDB) -> None:
    zombies = tables.table("survivors").search(where("status") == "zombie")
    if not tables.table("campaign").update(lambda fields: _campaign(fields, zombies)):
        raise LookupError("there is no campaign")


def _campaign(fields: Any, zombies: list[Any]) -> None:
    """The sanctuary's two lists become one: the dead who are in it, risen or not."""
    fields["from_release_1"] = True
    if sanctuary := fields.get("sanctuary"):
        risen = {zombie["id"] for zombie in zombies}
        lying = [each for each in sanctuary.get("fallen", []) if each not in risen]
        sanctuary["fallen"] = lying + sanctuary.pop("intruders", [])


def _snapshot(stored: bytes) -> bytes:
    fields = json.decode(stored)
    _campaign(fields, [s for s in fields.get("survivors", []) if s.get("status") == "zombie"])
    return json.encode(fields)


def _stored_point(stored: bytes) -> bytes:
    point = msgpack.decode(stored)
    _point(point)
    for holder, key in _snapshots_in(point):
        holder[key] = _snapshot(holder[key])
    return msgpack.encode(point)


def _exported_point(point: Any) -> None:
    _point(point)
    for holder, key in _snapshots_in(point):
        holder[key] = b64encode(_snapshot(b64decode(holder[key]))).decode()


def _snapshots_in(point: Json) -> list[tuple[Json, str]]:
    amendment = point.get("amendment")
    return [(point, "before"), *([(amendment, "basis")] if amendment else [])]


def _point(point: Json) -> None:
    point["seen"] = [[audience, _words(text)] for audience, text in point["seen"]]
    carried = point["amendment"]["carried"] if point.get("amendment") else []
    for replay in filter(None, [point.get("secret"), *carried]):
        replay["headline"] = _words(replay["headline"])


def _words(text: list[Json]) -> Json | str:
    return {"is": "Series", "parts": [{"is": "Span", **span} for span in text]} if text else ""


def _offer(stored: bytes) -> bytes:
    offer = json.decode(stored)
    for option in offer["options"]:
        if "asks" in option:
            option["asks"] = _words(option["asks"])
    return json.encode(offer)


def _letter(stored: bytes) -> bytes:
    """One record with a `purpose` becomes one kind of letter for each purpose."""
    old = json.decode(stored)
    ref, campaign = old.get("ref", ""), old.get("campaign", "")
    own = {
        "reply": {
            "type": "ReplyLetter",
            "reply_to": ref,
            "is_roll": bool(campaign),
            "only_choices": old.get("fleeting", False),
        },
        "card": {"type": "CardLetter"},
        "talk": {"type": "TalkLetter"},
        "revision": {"type": "EditLetter"},
        "deletion": {"type": "DeletionLetter", "text": old.get("fallback", [])},
        "story": {
            "type": "FileLetter",
            "name": "story",
            "options": ["md"] if old.get("markdown") else [],
            "reply_to": ref,
        },
        "tidy": {"type": "TidyLetter", "ref": ref},
    }[old.get("purpose", "reply")]
    # The other fields keep their names. Each kind ignores those that it does not have.
    return json.encode({**old, "campaign": campaign or old.get("about", ""), **own})
