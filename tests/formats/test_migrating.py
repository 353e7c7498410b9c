"""A migration leaves the old data or the new, whole, and never runs under another bot."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.runtime.store import Store, damage
from sd_core.runtime.store.migrations import FORMAT, format_2
from sd_core.runtime.system.lock import sole_use_of
from sd_core.testing import Table

OLD = Path(__file__).with_name("format-1")


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(OLD / "data", tmp_path / "data")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return sql(path, "PRAGMA user_version"), list(connection.iterdump())


def shape(path):
    tables = sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    columns = {name: sql(path, f"PRAGMA table_info({name})") for (name,) in tables}
    return columns, sorted(
        sql(path, "SELECT sql FROM sqlite_master WHERE type != 'table' AND sql NOT NULL")
    )


def test_a_migrated_file_has_the_tables_of_a_new_one(data, tmp_path):
    Store(data, migrate=True).close()
    Store(tmp_path, create=True).close()
    assert shape(data / "games.sqlite3") == shape(tmp_path / "games.sqlite3")
    assert sql(data / "games.sqlite3", "PRAGMA user_version") == [(FORMAT,)]


def test_a_board_keeps_its_message_and_loses_the_names(data):
    sql(
        data / "games.sqlite3",
        """INSERT INTO adapter_state VALUES
        ('matrix', 'board:!a:x', '{"event_id":"$1","readers":["@ann:x PHONE"]}'),
        ('telegram', 'board:telegram:-5', '{"message":7,"html":"Ann","pinned":true}'),
        ('wire', 'board:a', '{"html":"Day 1"}')""",
    )
    with closing(Store(data, migrate=True)) as store:
        assert store.recall("matrix", "board:!a:x") == '{"event_id":"$1"}'
        assert store.recall("telegram", "board:telegram:-5") == '{"message":7,"pinned":true}'
        assert store.recall("wire", "board:a") == '{"html":"Day 1"}'


def test_the_old_file_is_kept_and_the_log_says_where(data, caplog):
    before = contents(data / "games.sqlite3")
    caplog.set_level("INFO", "sd_core")
    Table(data).close()
    kept = data / "games.format-1.sqlite3"
    assert contents(kept) == before
    assert kept.stat().st_mode & 0o077 == 0
    assert str(kept) in caplog.text
    assert "campaigns: 1 of 1" in caplog.text


@pytest.mark.parametrize("place", ["_document", "_stored_point", "_offer", "_letter"])
def test_a_kill_leaves_the_old_data_and_the_next_start_migrates_it(data, place):
    before = contents(data / "games.sqlite3")
    if not (child := os.fork()):
        try:
            setattr(format_2, place, lambda stored: os._exit(9))
            Store(data, migrate=True)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert contents(data / "games.sqlite3") == before
    with closing(Table(data)) as table:
        assert "Le Long Hiver" in table.say("zed", "/status").text


@pytest.mark.parametrize(
    ("table", "column"),
    [("campaigns", "document"), ("moments", "moment"), ("offers", "offer"), ("outbox", "letter")],
)
def test_a_damaged_row_does_not_stop_it_and_is_reported(data, table, column, caplog, monkeypatch):
    monkeypatch.setattr(damage, "reported", set())
    sql(data / "games.sqlite3", f"UPDATE {table} SET {column} = x'7b22'")
    with closing(Table(data)) as game:
        game.forgiving = True
        assert "Le Long Hiver" in game.say("zed", "/status").text
    assert f"of {table.replace('moments', 'undo_points')} is damaged" in caplog.text


def test_a_full_disk_gives_one_message_and_changes_nothing(data):
    before = contents(data / "games.sqlite3")
    limited = "trap '' XFSZ; ulimit -f 70; exec \"$@\""
    command = [Path(sys.executable).with_name("shotgun-diaries"), "play", "--data", data]
    ran = subprocess.run(
        ["bash", "-c", limited, "-", *command], input="", capture_output=True, text=True
    )
    [message] = ran.stderr.splitlines()
    assert ("Cannot migrate" in message, "disk space" in message, ran.returncode) == (True, True, 1)
    assert contents(data / "games.sqlite3") == before


def test_commands_that_only_read_leave_the_file_of_a_running_bot_as_it_is(data, admin):
    before = contents(data / "games.sqlite3")
    with sole_use_of(data):
        campaign = admin.ok("campaigns", "--data", data).split()[0]
        assert "Le Long Hiver" in admin.ok("story", campaign, "--data", data)
        admin.ok("export", campaign, "export.json", "--data", data)
        admin.ok("backup", "backup.sqlite3", "--data", data)
        assert "Stop it first" in admin.fails("import", OLD / "export.json", "--data", data)
    assert contents(data / "games.sqlite3") == before
    assert sql("backup.sqlite3", "PRAGMA user_version") == [(1,)]


def test_check_says_that_the_next_start_will_migrate(data, admin, quick_check):
    assert f"have format 1. The next start migrates them to {FORMAT}" in admin.run("check").out


def test_a_backup_of_format_1_is_restored_and_played_on(admin, tmp_path):
    backup = shutil.copy(OLD / "data" / "games.sqlite3", tmp_path / "backup.sqlite3")
    admin.ok("restore", backup, "--data", "new")
    with closing(Table(tmp_path / "new")) as table:
        assert "Le Long Hiver" in table.say("zed", "/status").text
