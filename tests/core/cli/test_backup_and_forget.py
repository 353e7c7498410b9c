import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.ports import Closed
from sd_core.runtime.store import Store
from sd_core.testing import Table

DATABASE = Path("data/games.sqlite3")


def supplies(admin, *options):
    listing = json.loads(admin.ok("campaigns", "--json", *options))
    return [each["state"]["supplies"] for each in listing]


def test_a_backup_taken_in_play_restores_the_games_as_they_were(admin, played):
    admin.ok("backup", "sauvé #1?.db")
    played.say("zed", "/fix supplies 9")
    played.close()
    admin.ok("restore", "sauvé #1?.db")
    [aside] = Path("data").glob("replaced-*")
    assert (supplies(admin), supplies(admin, "--data", aside)) == ([5], [9])
    with closing(Table(Path("data"))) as table:
        table.say("zed", "/undo")
        assert table.campaign.supplies == 2


def test_a_backup_is_one_private_file_that_revives_no_code(admin, played):
    [link] = played.say("zed", "/link").choices()
    Path("out").mkdir()
    admin.ok("backup", "out/b")
    [backup] = Path("out").iterdir()
    assert backup.stat().st_mode & 0o777 == 0o600
    admin.ok("restore", backup, "--data", "new")
    with closing(Table(Path("new"))) as table:
        assert not table.say("zed", link, room="attic").ok


def test_a_backup_mends_a_damaged_database_and_is_not_replaced_by_it(admin, played):
    admin.ok("backup", "b")
    played.close()
    with DATABASE.open("r+b") as file:
        file.seek(4096 * 4)
        file.write(b"\xff" * 4096)
    assert "damaged" in admin.fails("backup", "b")
    admin.ok("restore", "b")
    assert supplies(admin) == [5]


def test_neither_restore_nor_forget_pulls_the_games_from_under_a_running_bot(admin, campaign):
    admin.ok("backup", "b")
    assert "Stop it first" in admin.fails("restore", "b")
    assert "Stop it first" in admin.fails("forget", campaign)
    assert "games are kept" in admin.fails("backup", DATABASE)


@pytest.mark.parametrize("spoil", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[1:]])
def test_a_spoilt_backup_is_refused_and_changes_nothing(admin, played, spoil):
    admin.ok("backup", "b")
    played.close()
    Path("b").write_bytes(spoil(Path("b").read_bytes()))
    before = DATABASE.read_bytes()
    assert "backup" in admin.fails("restore", "b")
    assert DATABASE.read_bytes() == before


def test_forgetting_leaves_no_trace_in_any_file_and_spares_other_campaigns(admin, played, campaign):
    played.say("zed", "/new", room="attic")
    played.say("zed", f"/game {campaign}", room="dm")
    played.say("zed", "/link")
    played.say("zed", "/panel", room="dm")
    with closing(Store(Path("data"))) as store:
        store.remember("test", {"board:test:#table": "Nadia", "board:test:#attic": "kept"})
    played.receive(Closed(id="gone", room="test:#table"))
    played.say("ann", "/say Under the water tower.", room="dm")
    played.close()
    with closing(Table(Path("data"))) as table, closing(Store(Path("data"))) as store:
        store.sql("UPDATE accounts SET home = 'test:bob' WHERE id = 'test:ann'")
        store.sql(
            "INSERT INTO accounts (id, name, handle, home)"
            " VALUES ('away:bob', 'bob', '', 'test:bob')"
        )
        table.say("zed", "/cure Rex", room="dm")
        assert {"away:bob", "test:#table"} <= set(store.outbox.addresses())

    admin.ok("forget", campaign)

    everything = b"".join(path.read_bytes() for path in Path("data").iterdir())
    traces = ["Nadia", "Rex", "water tower", "Wïnter", "test:bob", "#table"]
    assert [trace for trace in traces if trace.encode() in everything] == []
    with closing(Table(Path("data"))) as table, closing(Store(Path("data"))) as store:
        assert store.recall("test", "board:test:#attic") == "kept"
        assert table.say("zed", "/fix supplies 3", room="dm").ok
        assert table.say("ann", "/new").ok


def test_a_campaign_that_cannot_be_read_can_be_forgotten(admin, played, campaign):
    played.close()
    with closing(sqlite3.connect(DATABASE, isolation_level=None)) as sql:
        sql.executescript("UPDATE campaigns SET document = '{'; UPDATE offers SET offer = '{'")
    assert 'no campaign "nope"' in admin.fails("forget", "nope")
    admin.ok("forget", campaign)
    assert supplies(admin) == []
