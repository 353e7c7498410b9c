"""A damaged row, a bad import or a wrong clock costs as little as it can."""

import json
import os
import re
import sqlite3
import time
from base64 import b64decode, b64encode
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from sd_core.runtime.admin import backups
from sd_core.runtime.store import damage
from sd_core.testing import Table
from tests.support import random_games
from tests.support.bot import eventually

pytestmark = pytest.mark.usefixtures("quick_check")

DATA = Path("data")


@pytest.fixture
def game(admin, monkeypatch):
    monkeypatch.setattr(damage, "reported", set())
    Path("config.toml").write_text('data_dir = "data"\n')
    with closing(Table(DATA)) as table:
        table.begin("forum", supplies=3, ann="fast Nadia", bob="strong Rex")
        table.say("ann", "/risk run", dice=[6] * 9)
        table.say("zed", "/infect Rex", room="dm")
        table.say("zed", "/fix supplies 5")
        table.say("zed", "/fix supplies 7")
        table.forgiving = True
        yield table


def spoil(statement, path=DATA / "games.sqlite3"):
    with closing(sqlite3.connect(path, isolation_level=None)) as sql:
        assert sql.execute(statement).rowcount


def test_an_unreadable_campaign_goes_back_to_its_latest_sound_snapshot(game):
    spoil("UPDATE campaigns SET document = substr(document, 2)")
    spoil("UPDATE undo_points SET point = x'00' WHERE number = (SELECT steps FROM campaigns)")
    heard = game.say("zed", "/fix supplies +1")
    assert (heard.ok, "gone back" in heard.text, game.campaign.supplies) == (True, True, 4)
    game.say("zed", "/undo")
    assert game.campaign.supplies == 3


def test_it_goes_back_at_a_deadline_too(game):
    game.say("zed", "/set clock_every 10m")
    spoil("UPDATE campaigns SET document = '{}'")
    assert "gone back" in game.wait("10m").text


@pytest.mark.long
@pytest.mark.parametrize("garbage", ["7", "CAST(x'7bff' AS TEXT)"])
@pytest.mark.parametrize(
    ("table", "column"),
    [("history", "entry"), ("undo_points", "point"), ("offers", "offer"), ("messages", "copy")],
)
def test_damaged_rows_are_skipped_and_check_finds_them(admin, game, table, column, garbage):
    earlier = game.say("ann", "/panel")
    spoil(f"UPDATE {table} SET {column} = {garbage}")
    assert table in admin.run("check").out
    game.forgiving = False
    game.press("ann", earlier.choices()[0])
    game.say("ann", "1", reply_to=earlier)
    for line in ("/undo", "/recap", "/stats", "/story", "/status"):
        assert game.say("zed", line).sent


def test_a_damaged_byte_inside_a_text_is_never_read_as_something_else(game, caplog):
    game.say("ann", "/diary " + "It rained all night. " * 20)
    spoil("UPDATE history SET entry = replace(entry, 'rained', CAST(x'ff' AS TEXT))")
    assert "all night" not in game.say("ann", "/diary Nadia").text
    assert "of history is damaged" in caplog.text


@pytest.mark.parametrize(("table", "column"), [("accounts", "home"), ("members", "campaign")])
def test_a_damaged_byte_in_a_plain_value_is_found_and_is_no_full_disk(admin, game, table, column):
    spoil(f"UPDATE {table} SET {column} = CAST({column} || x'ff' AS TEXT)")
    assert f"In the table {table}" in admin.run("check").out
    game.forgiving = False
    assert game.say("ann", "/status", room="dm").sent
    assert "1d8" in game.say("ann", "/roll d8").text


@pytest.mark.parametrize(
    ("table", "column"), [("accounts", "name"), ("rooms", "name"), ("campaigns", "title")]
)
def test_a_damaged_name_is_never_shown_and_costs_no_game(admin, game, caplog, table, column):
    spoil(f"UPDATE {table} SET {column} = CAST('quokka' || x'ff' AS TEXT)")
    assert "quokka" not in admin.ok("campaigns")
    assert table == "accounts" or f"of {table} is damaged" in caplog.text
    game.forgiving = False
    assert "was 7" in game.say("zed", "/fix supplies 8").text


async def test_a_damaged_letter_does_not_block_its_room(admin, bridged, red, caplog, monkeypatch):
    monkeypatch.setattr(damage, "reported", set())
    red.held.add("#table")
    await red.say("ann", "/roll d7")
    bridged.store.sql("UPDATE outbox SET letter = '[' || substr(letter, 2)")
    red.held.clear()
    assert "1d8" in (await red.ask("ann", "/roll d8")).text
    assert "of outbox is damaged" in caplog.text
    await bridged.stop()
    checked = admin.run("check")
    assert ("outbox" in checked.out, "intact" in checked.out) == (True, False)


@pytest.mark.parametrize(
    "statement", ["UPDATE campaigns SET document = '{'", "UPDATE history SET entry = '{'"]
)
def test_a_backup_is_never_replaced_by_a_worse_one(admin, game, statement):
    admin.ok("backup", "b")
    sound = Path("b").read_bytes()
    spoil(statement)
    assert "b.damaged" in admin.fails("backup", "b")
    assert Path("b").read_bytes() == sound
    admin.ok("restore", "b.damaged", "--data", "new")


def test_damaged_games_are_still_saved_where_nothing_better_is_lost(admin, game):
    spoil("UPDATE history SET entry = '{' WHERE id = 1")
    assert "history" in admin.fails("backup", "b")
    game.say("zed", "/fix supplies 9")
    assert "b too" in admin.fails("backup", "b")
    admin.ok("restore", "b", "--data", "new")
    assert json.loads(admin.ok("campaigns", "--json", "--data", "new"))[0]["state"]["supplies"] == 9


def test_after_a_restore_each_room_is_told_once_to_when_it_has_gone_back(admin, game, monkeypatch):
    made = time.time() - 50.5 * 3600
    with monkeypatch.context() as then:
        then.setattr(time, "time", lambda: made)
        admin.ok("backup", "b")
    game.say("cat", "/new", room="attic")
    game.close()
    admin.ok("restore", "b")
    with closing(Table(DATA)) as table:
        heard = table.wait("0s")
        assert "gone back to 2d 2h ago" in heard.text
        assert heard.to("#attic") == heard.text
        assert not table.restart().sent


def test_a_backup_that_does_not_hold_its_time_goes_by_its_file(admin, game):
    admin.ok("backup", "b")
    spoil("DELETE FROM adapter_state", "b")
    os.utime("b", (86_400, 86_400))
    game.close()
    admin.ok("restore", "b")
    with closing(Table(DATA)) as table:
        assert f"back to {int(time.time() // 86_400) - 1}d" in table.wait("0s").text


async def test_a_restore_under_a_fast_clock_silences_nothing(bridged, red, tmp_path, monkeypatch):
    backups.back_up(bridged.data_dir, tmp_path / "b")
    await bridged.stop()
    with monkeypatch.context() as fast:
        fast.setattr(time, "time", lambda now=time.time(): now + 7200)  # noqa: B008
        backups.restore(tmp_path / "b", bridged.data_dir)
    await bridged.start()
    await red.say("ann", "/roll d7", sent_at=time.time())
    await eventually(lambda: "1d7" in "".join(red.texts()))


def imported(admin, game, change):
    admin.ok("export", game.campaign.id, "game.json")
    change(tables := json.loads(Path("game.json").read_text()))
    Path("game.json").write_text(json.dumps(tables))
    return admin.fails("import", "game.json", "--data", "new")


@pytest.mark.parametrize("name", ["forum.gear", "forum.vote", "survivor-zombies", "director"])
def test_an_import_with_a_bad_slot_is_refused_even_if_its_rule_is_off(admin, game, name):
    def change(tables):
        tables["slots"] = {"1": {"name": name, "version": 1, "data": "lost"}}

    assert f'slot "{name}"' in imported(admin, game, change)


def test_an_import_with_a_bad_slot_in_its_past_is_refused(admin, game):
    def change(tables):
        point = tables["moments"]["1"]
        earlier = json.loads(b64decode(point["before"]))
        earlier["slots"] = {"infection": {"version": 1, "data": 7}}
        point["before"] = b64encode(json.dumps(earlier).encode()).decode()

    assert 'in moments[0], the slot "infection"' in imported(admin, game, change)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda entry: entry["fields"].update(survivor=9), "no survivor 9"),
        (lambda entry: entry["fields"].update(opponent=0), "no survivor 0"),
        (lambda entry: entry.update(void=True, actor=10**9), "no player 1000000000"),
        (lambda entry: entry.update(actor=9), "no player 9"),
        (lambda entry: entry.update(audience={"players": [-1]}), "no player -1"),
    ],
)
def test_an_import_with_a_bad_id_in_its_history_is_refused(admin, game, wrong, cause):
    def change(tables):
        entries = (row["entry"] for row in tables["history"].values())
        wrong(next(entry for entry in entries if entry["kind"] == "RiskTaken"))

    assert cause in imported(admin, game, change)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_whatever_was_really_played_can_be_imported(admin, seed):
    rng = Random(seed)
    with closing(Table(DATA)) as table:
        random_games.start(table, rng.choice(random_games.RULE_SETS), seed)
        campaign = table.campaign.id
        for _ in range(120):
            table.say("zed", "/status")
            random_games.next_move(rng, table).make(table)
    admin.ok("export", campaign, "game.json", "--data", DATA)
    assert "/link" in admin.ok("import", "game.json", "--data", "new")


@pytest.mark.long
def test_a_seeded_mangling_of_an_export_is_refused_plainly_or_plays(admin, game):
    admin.ok("export", game.campaign.id, "game.json")
    text, rng = Path("game.json").read_text(), Random(0)
    values = list(re.finditer(r'(?<=": )(-?[\d.]+|true|false|null|"[^"\\]{0,40}"|\[\])', text))
    for number, found in enumerate(rng.sample(values, 40)):
        wrong = rng.choice(["-1", "0", "99", "1e999", "9" * 30, '""', '"x"', "null", "[9]", "{}"])
        Path("game.json").write_text(text[: found.start()] + wrong + text[found.end() :])
        ran = admin.run("import", "game.json", "--data", f"new{number}")
        assert not ran.status or "cannot be imported" in ran.err, (found, wrong)
        for link in re.findall(r"/link \S+-\S+", ran.out):
            with closing(Table(Path(f"new{number}"))) as table:
                table.admins.add("zed")
                for line in (link, "/recap", "/stats", "/story", "/undo", "/tick"):
                    table.say("zed", line)
                table.say("ann", "/risk run")
