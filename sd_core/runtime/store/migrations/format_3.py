"""From format 2 to format 3.

Like every migration, it works on plain JSON and imports no model.
"""

import sqlite3
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import json
from tinydb import TinyDB

from sd_core.runtime.store.damage import UNREADABLE
from sd_core.runtime.store.migrations.rows import batches, convert_rows
from sd_core.runtime.store.tables import open_tables

Json = dict[str, Any]

_SCHEMA = """
ALTER TABLE campaigns ADD COLUMN ended REAL;
CREATE INDEX campaigns_by_end ON campaigns (ended, id) WHERE ended IS NOT NULL;
ALTER TABLE history ADD COLUMN author INTEGER;
CREATE INDEX history_by_author ON history (campaign, author, step) WHERE author IS NOT NULL;
ALTER TABLE history ADD COLUMN picture TEXT;
CREATE TABLE pictures (
    campaign TEXT NOT NULL,
    id TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (campaign, id)
);
CREATE INDEX history_by_picture ON history (campaign, picture) WHERE picture IS NOT NULL;
CREATE TRIGGER erase_picture AFTER DELETE ON history WHEN old.picture IS NOT NULL BEGIN
    DELETE FROM pictures WHERE campaign = old.campaign AND id = old.picture AND NOT EXISTS (
        SELECT 1 FROM history WHERE campaign = old.campaign AND picture = old.picture); END;
CREATE TRIGGER drop_picture AFTER UPDATE OF picture ON history WHEN old.picture IS NOT NULL BEGIN
    DELETE FROM pictures WHERE campaign = old.campaign AND id = old.picture AND NOT EXISTS (
        SELECT 1 FROM history WHERE campaign = old.campaign AND picture = old.picture); END;
CREATE TABLE own_rules (
    campaign TEXT NOT NULL,
    id TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (campaign, id)
);
CREATE TRIGGER forget_own_rules AFTER DELETE ON campaigns BEGIN
    DELETE FROM own_rules WHERE campaign = old.id; END;
CREATE TABLE typed (source TEXT PRIMARY KEY, campaign TEXT NOT NULL, text TEXT NOT NULL);
CREATE TRIGGER forget_typed AFTER DELETE ON campaigns BEGIN
    DELETE FROM typed WHERE campaign = old.id; END;
ALTER TABLE accounts ADD COLUMN chosen TEXT;
ALTER TABLE accounts ADD COLUMN zone TEXT;
ALTER TABLE accounts ADD COLUMN hides_zone INTEGER;
UPDATE accounts SET chosen = (
    SELECT rooms.campaign FROM rooms JOIN campaigns ON campaigns.id = rooms.campaign
    WHERE rooms.id = accounts.id AND (phase != 'over' OR rooms.campaign = (
        SELECT campaign FROM members WHERE account = accounts.home ORDER BY played DESC)));
DROP TABLE members;
CREATE TABLE members (
    account TEXT NOT NULL,
    campaign TEXT NOT NULL,
    player INTEGER NOT NULL,
    running INTEGER NOT NULL,
    PRIMARY KEY (account, campaign)
) WITHOUT ROWID;
CREATE INDEX members_by_campaign ON members (campaign);
CREATE INDEX members_running ON members (account) WHERE running;
CREATE TABLE presence (
    campaign TEXT NOT NULL,
    account TEXT NOT NULL,
    room TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (campaign, account, room)
) WITHOUT ROWID;
CREATE TABLE waiting (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL,
    account TEXT NOT NULL,
    refused TEXT,
    expires REAL NOT NULL,
    command BLOB NOT NULL
);
CREATE INDEX waiting_by_account ON waiting (account);
CREATE INDEX waiting_by_expiry ON waiting (expires);
CREATE TABLE erasures (number INTEGER PRIMARY KEY AUTOINCREMENT, job BLOB NOT NULL);
INSERT INTO waiting
    SELECT NULL, account, account, NULL, expires, CAST('{"said":' || input || '}' AS BLOB)
    FROM questions WHERE input IS NOT NULL;
DELETE FROM questions WHERE input IS NOT NULL;
ALTER TABLE questions DROP COLUMN input;
"""
_DROP_ONLOOKERS = """
DELETE FROM accounts WHERE id = home AND id NOT IN (SELECT account FROM members)
    AND id NOT IN (SELECT home FROM accounts WHERE id != home)
    AND id NOT IN (SELECT address FROM messages) AND id NOT IN (SELECT address FROM outbox)
    AND id NOT IN (SELECT address FROM languages WHERE chosen != '');
DELETE FROM languages WHERE chosen = '' AND address NOT IN (SELECT id FROM accounts);
UPDATE adapter_state SET value = json_remove(value, '$.html', '$.readers')
    WHERE platform IN ('matrix', 'telegram') AND key LIKE 'board:%' AND json_valid(value);
"""
"""Format 2 kept everyone who had sent any command in a room, and the names of a board."""
_COUNT_ROLLS = """
CREATE VIEW rolls (id, campaign, survivor, result) AS
    WITH told AS NOT MATERIALIZED (
        SELECT id, campaign, kind, void,
            iif(json_valid(CAST(entry AS TEXT)), CAST(entry AS TEXT), '{}') AS text
        FROM history WHERE rolled AND json_extract(text, '$.audience.public'))
    SELECT told.id, campaign, 0, quote(value) FROM told, json_each(text, '$.dice')
    UNION ALL
    SELECT id, campaign, coalesce(json_extract(text, '$.fields.survivor'), -1),
        coalesce(json_extract(text, '$.fields.outcome'), '')
    FROM told WHERE kind = 'RiskTaken' AND NOT void AND json_array_length(text, '$.fields.faces');
CREATE TABLE roll_counts (
    campaign TEXT NOT NULL,
    survivor INTEGER NOT NULL,
    result TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (campaign, survivor, result)
) WITHOUT ROWID;
CREATE TRIGGER count_new AFTER INSERT ON history WHEN new.rolled BEGIN
    INSERT INTO roll_counts SELECT campaign, survivor, result, 1 FROM rolls WHERE id = new.id
    ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER uncount_changed BEFORE UPDATE ON history WHEN old.rolled BEGIN
    UPDATE roll_counts SET count = count - taken FROM (
        SELECT survivor AS whose, result AS what, count(*) AS taken FROM rolls WHERE id = old.id
        GROUP BY survivor, result
    ) WHERE campaign = old.campaign AND survivor = whose AND result = what; END;
CREATE TRIGGER count_changed AFTER UPDATE ON history WHEN new.rolled BEGIN
    INSERT INTO roll_counts SELECT campaign, survivor, result, 1 FROM rolls WHERE id = new.id
    ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER uncount_deleted BEFORE DELETE ON history WHEN old.rolled BEGIN
    UPDATE roll_counts SET count = count - taken FROM (
        SELECT survivor AS whose, result AS what, count(*) AS taken FROM rolls WHERE id = old.id
        GROUP BY survivor, result
    ) WHERE campaign = old.campaign AND survivor = whose AND result = what; END;
CREATE TRIGGER forget_counts AFTER DELETE ON campaigns BEGIN
    DELETE FROM roll_counts WHERE campaign = old.id; END;
INSERT INTO roll_counts SELECT campaign, survivor, result, count(*) FROM rolls GROUP BY 1, 2, 3;
"""
_PROSE = ("Said", "DiaryWritten", "SealedPage", "Whispered", "Noted", "TruthRecorded", "Narrated")
_TYPED_FIELDS = {
    "RiskTaken": "description",
    "Joined": "journal",
    "Died": "how",
    "ShelterSought": "name",
}
_TYPED_VALUES = {
    "risk.deed": "text",
    "clock.twist": "what",
    "fear.reason": "reason",
    "groups.split_as": "group",
    "groups.left_as": "group",
    "new.titled": "title",
    "new.hosted_titled": "title",
    "vote.proposed": "place",
    "fix.fixed": "new",
}
"""Where the phrases of format 2 hold what someone typed."""


def database(connection: sqlite3.Connection) -> None:
    _run(connection, _SCHEMA)
    for rows in batches(connection, "campaigns", "id, document"):
        for _, campaign, document in rows:
            _stored_campaign(connection, campaign, document)
    convert_rows(connection, "messages", "copy", partial(_copy, connection))
    _run(connection, _DROP_ONLOOKERS)
    _run(connection, _COUNT_ROLLS)


def export(file: TinyDB) -> None:
    [campaign] = file.table("campaign").all()
    file.table("history").update(lambda row: _entry(dict(row)["entry"], campaign))
    # The history comes apart from the campaign, so the step of a kick is not known here.
    file.table("players").update({"reads_until": 1}, lambda player: bool(player.get("kicked")))


def _run(connection: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";\n"):
        connection.execute(statement)


def _stored_campaign(connection: sqlite3.Connection, campaign: str, document: bytes) -> None:
    """What is damaged stays as it is, for the bot to skip and `check` to report."""
    try:
        tables = json.decode(document)
        [fields] = open_tables(tables).table("campaign").all()
        players = tables.setdefault("players", {})
        accounts = [(each["account"], each["id"], each) for each in players.values()]
    except UNREADABLE:
        return
    last_acts, ended = _stored_history(connection, campaign, fields)
    is_over = fields.get("phase") == "over"
    for account, number, player in accounts:
        if player.get("kicked"):
            player["reads_until"] = last_acts.get(number, 1)
        row = account, campaign, number, not (is_over or player.get("kicked"))
        connection.execute("REPLACE INTO members VALUES (?, ?, ?, ?)", row)
    # `/undo` took these players away, and the next to join must not own their words.
    for number in range(len(players) + 1, max(last_acts, default=0) + 1):
        nobody = {"id": number, "account": f"forgotten:{number}", "name": "?", "gone": True}
        players[str(number)] = nobody | {"away": True, "reads_until": 1}
    query = "UPDATE campaigns SET document = ?, ended = ? WHERE id = ?"
    connection.execute(query, (json.encode(tables), ended if is_over else None, campaign))


def _stored_history(
    connection: sqlite3.Connection, campaign: str, fields: Json
) -> tuple[dict[int, int], float]:
    """Returns the step of each player's last act, and the time of the last entry."""
    last_acts: dict[int, int] = {}
    latest = time.time()
    query = "SELECT id, step FROM history WHERE campaign = ? ORDER BY step, id"
    for number, step in connection.execute(query, (campaign,)).fetchall():
        [old] = connection.execute("SELECT entry FROM history WHERE id = ?", (number,)).fetchone()
        try:
            _entry(entry := json.decode(old), fields)
            author, latest = _author(entry), float(entry["at"])
            last_acts |= {int(each): step for each in (entry["actor"], author) if each}
        except UNREADABLE:
            continue
        if author:
            update = "UPDATE history SET entry = ?, author = ? WHERE id = ?"
            connection.execute(update, (json.encode(entry), author, number))
    return last_acts, latest


def _entry(entry: Any, campaign: Json) -> None:
    kind = entry["kind"]
    if kind == "SealedPage" and not campaign.get("zm"):
        entry["audience"]["without_zm"] = True
    if entry["actor"] and kind not in _PROSE:
        typed = [entry["fields"].get(_TYPED_FIELDS.get(kind)), *_typed_in(entry.get("words"))]
        if kind == "CampaignStarted":
            typed.append(campaign.get("title"))
        if typed := list(dict.fromkeys(filter(None, typed))):
            entry["typed"] = typed


def _typed_in(words: Any, *, is_typed: bool = False) -> Iterator[str]:
    match words:
        case str(text) | {"is": "Span", "text": text} if is_typed:
            yield text
        case {"is": "Phrase", "key": key, "values": values}:
            for name, value in values.items():
                yield from _typed_in(value, is_typed=_TYPED_VALUES.get(key) == name)
        case list(parts) | {"parts": parts}:
            for part in parts:
                yield from _typed_in(part, is_typed=is_typed)


def _author(entry: Json) -> Any:
    if entry["kind"] == "Narrated" and entry.get("words"):
        return entry["fields"].get("player")
    return entry["actor"] if entry.get("typed") or entry["kind"] in _PROSE else None


def _copy(connection: sqlite3.Connection, stored: bytes) -> bytes:
    """A message now says which campaign it is about. The offer of its first button knows."""
    copy = json.decode(stored)
    campaign = copy.pop("roll_in", "")
    copy["is_roll"] = bool(campaign)
    for button in copy.get("buttons", [])[:1]:
        query = "SELECT campaign FROM offers WHERE number = ?"
        number = int(button["token"].partition(".")[0], 16)
        [campaign] = connection.execute(query, (number,)).fetchone() or [campaign]
    return json.encode({**copy, "campaign": campaign}) if campaign else stored
