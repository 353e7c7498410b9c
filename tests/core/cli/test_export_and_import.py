import json
import re
import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing
from pathlib import Path

import pytest
from tinydb import TinyDB, where

from sd_core.runtime.admin import exports, transfer
from sd_core.runtime.store.migrations import FORMAT
from sd_core.testing import Table

FILE = Path("l'hiver à Zoë.json")


@pytest.fixture
def exported(admin, campaign):
    admin.ok("export", campaign, FILE)
    return json.loads(FILE.read_text())


def test_stock_tinydb_opens_an_export_that_only_its_owner_can_read(exported):
    with TinyDB(FILE, access_mode="r") as database:
        assert database.table("survivors").get(where("name") == "Rex")["type"] == "strong"
        assert database.table("export").all()[0]["format"] == FORMAT
    assert FILE.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "saved",
    [
        lambda tables: json.dumps(tables).encode(),
        lambda tables: (
            json.dumps(tables, indent=2, ensure_ascii=False).replace("\n", "\r\n")
        ).encode("utf-8-sig"),
        lambda tables: json.dumps(
            {name: dict(reversed(rows.items())) for name, rows in tables.items()}
        ).encode(),
        lambda tables: json.dumps(tables, sort_keys=True, indent="\t").encode(),
        lambda tables: json.dumps(dict(reversed(tables.items()))).encode(),
    ],
    ids=["as written", "saved on Windows", "rows reordered", "keys sorted", "tables reordered"],
)
def test_nothing_is_lost_on_the_way_out_and_in(admin, exported, campaign, saved, monkeypatch):
    monkeypatch.setattr(exports, "_BATCH", 3)
    FILE.write_bytes(saved(exported))
    admin.ok("import", FILE, "--data", "new")
    admin.ok("export", campaign, "again.json", "--data", "new")
    again = json.loads(Path("again.json").read_text())
    assert again["campaign"]["1"].pop("countdown")["due"] is None
    del exported["campaign"]["1"]["countdown"]
    assert again == exported


def test_the_printed_code_attaches_a_room_and_the_clock_runs_again(admin, exported):
    [link] = re.findall(r"/link \S+-\S+", admin.ok("import", FILE, "--data", "new"))
    with closing(Table(Path("new"))) as table:
        table.admins.add("cat")
        assert not table.wait("1m").sent
        assert table.say("cat", link, room="attic").ok
        table.say("zed", "/undo", room="attic")
        assert table.campaign.supplies == 2
        table.wait("10m")
        assert table.campaign.day == 2


def test_the_zm_can_pick_it_and_link_it_from_a_private_chat(admin, exported, campaign):
    with closing(Table(Path("new"))) as table:
        table.say("zed", "/new", room="cellar")
        admin.ok("import", FILE, "--data", "new")
        assert table.say("zed", f"/game {campaign}", room="dm").ok
        [link] = table.say("zed", "/link", room="dm").choices("zed")
        table.say("zed", link)
        assert table.say("zed", "/away @bob").ok
        assert table.state["survivors"]["Rex"]["infected"]


def test_an_import_overwrites_nothing(admin, exported, played):
    played.say("zed", "/fix supplies 9")
    assert "already here" in admin.fails("import", FILE)
    assert played.campaign.supplies == 9


def entries_in(folder):
    with closing(sqlite3.connect(f"{folder}/games.sqlite3")) as sql:
        return sql.execute("SELECT count(*) FROM history").fetchone()[0]


@pytest.fixture
def between_turns(monkeypatch):
    """Each entry is a turn of its own. Returns a function that sets what happens after each."""
    monkeypatch.setattr(transfer, "_ENTRIES_AT_ONCE", 1)
    monkeypatch.setattr(transfer, "_TURN", 0)
    return lambda act: monkeypatch.setattr(transfer, "sleep", lambda _: act())


def test_other_tables_play_on_during_an_import(admin, exported, between_turns):
    with closing(Table(Path("new"))) as table:
        table.begin(supplies=0, ann="fast June")
        between_turns(lambda: table.say("zed", "/fix supplies +1"))
        admin.ok("import", FILE, "--data", "new")
        assert table.campaign.supplies >= len(exported["history"])


@pytest.mark.parametrize("is_repeated", [False, True])
def test_an_import_that_is_killed_leaves_nothing_behind(
    admin, exported, between_turns, monkeypatch, is_repeated
):
    def killed():
        monkeypatch.setattr(transfer, "erase_history", lambda *_: ())
        raise KeyboardInterrupt

    sweep = transfer.erase_history
    between_turns(killed)
    assert admin.run("import", FILE, "--data", "new").status
    assert (entries_in("new"), admin.ok("campaigns", "--json", "--data", "new")) == (1, "[]\n")
    if is_repeated:
        monkeypatch.setattr(transfer, "erase_history", sweep)
        between_turns(lambda: None)
        admin.ok("import", FILE, "--data", "new")
    with closing(Table(Path("new"))) as table:
        table.restart("2d")
    assert entries_in("new") == (len(exported["history"]) if is_repeated else 0)


def test_control_characters_do_not_come_in(admin, exported, campaign):
    text = json.dumps(exported).replace("Nadia", r"Na\u001b\u0000dia").replace("tower", r"\u009b")
    FILE.write_text(text)
    admin.ok("import", FILE, "--data", "new")
    book = admin.ok("story", campaign, "--format", "md", "--data", "new")
    assert "Nadia" in book
    assert book.replace("\n", "").isprintable()


def test_the_next_to_join_does_not_get_the_words_of_an_undone_player(admin, exported):
    exported["history"]["1"]["entry"] |= {"void": True, "actor": 4}
    FILE.write_text(json.dumps(exported))
    [link] = re.findall(r"/link \S+-\S+", admin.ok("import", FILE, "--data", "new"))
    with closing(Table(Path("new"))) as table:
        table.say("zed", link)
        table.say("cat", "/join clever June")
        assert table.campaign.survivors[-1].player == 5


def test_rules_that_are_not_installed_are_named(admin, exported):
    exported["campaign"]["1"]["rules"].append("medics")
    FILE.write_text(json.dumps(exported))
    assert "medics" in admin.ok("import", FILE, "--data", "new")


@pytest.mark.long
@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        ("export", {"format": FORMAT + 1}, f"format {FORMAT + 1}"),
        ("export", {"application": "other"}, "not written by"),
        ("export", {"steps": 1}, "never taken"),
        ("history", {"step": 99}, "after the last"),
        ("campaign", {"zm": 9}, "the zm is 9"),
        ("campaign", {"id": "../x"}, "id must be"),
        ("campaign", {"suplies": 3}, 'Did you mean "supplies"'),
        ("campaign", {"clock": -1}, "the clock is -1"),
        ("campaign", {"deaths": [7]}, "deaths is 7"),
        ("campaign", {"title": "\udc00"}, "not UTF-8"),
        ("players", {"active": 3}, "active survivor of player 1"),
        ("players", {"account": "test:ann"}, "same account"),
        ("survivors", {"id": 2}, "ids of the survivors"),
        ("export", {"format": "1"}, "export[0].format"),
        ("survivors", {"name": ""}, "no name"),
        ("survivors", {"name": "Rex"}, "no name of its own"),
        ("survivors", {"player": 0}, "player of survivor 1"),
        ("survivors", {"fear": "much"}, "survivors[0].fear"),
        ("history", {"entry": {}}, "history[0].entry"),
        ("moments", {"before": "AAAA"}, "earlier state cannot be read"),
    ],
)
def test_a_fault_anywhere_is_named_before_anything_is_written(
    admin, exported, table, change, cause
):
    exported[table]["1"] |= change
    FILE.write_text(json.dumps(exported))
    assert cause in admin.fails("import", FILE, "--data", "new")
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("Joined", {"survivor": 1}, "not those of Joined"),
        ("DiaryWritten", {"survivor": 9, "text": "Hm.", "truth": None}, "no survivor 9"),
    ],
)
def test_the_events_that_the_story_will_read_are_checked_too(admin, exported, kind, fields, cause):
    exported["history"]["1"]["entry"] |= {"kind": kind, "fields": fields}
    FILE.write_text(json.dumps(exported))
    assert cause in admin.fails("import", FILE, "--data", "new")


def test_the_states_that_undo_goes_back_to_are_checked_too(admin, exported):
    moment = exported["moments"]["1"]
    earlier = json.loads(b64decode(moment["before"])) | {"zm": 9}
    moment["before"] = b64encode(json.dumps(earlier).encode()).decode()
    FILE.write_text(json.dumps(exported))
    assert "in moments[0], the zm is 9" in admin.fails("import", FILE, "--data", "new")


def test_a_slot_that_its_plugin_cannot_read_is_refused(admin, exported):
    exported["slots"]["1"]["version"] = 99
    FILE.write_text(json.dumps(exported))
    assert "newer version of its plugin" in admin.fails("import", FILE, "--data", "new")
    assert admin.ok("campaigns", "--json", "--data", "new") == "[]\n"
    assert entries_in("new") == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b'{"export": {"1": {"applic', "cut short"),
        (b"{} {}", "not JSON"),
        (b'{"export": []}', "not a TinyDB database"),
        (b'{"export": {"one": {}}}', "not a TinyDB database"),
        (b'{"export": {"1": 5}}', "not a TinyDB database"),
        pytest.param(b'{"a": {"1": {"b": %b}}}' % (b"[" * 9999 + b"]" * 9999), "JSON", id="deep"),
        (b'{"export": {"1": {"format": 1e999}}}', "not JSON"),
        (b"[1]", "not a TinyDB database"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b'{"export": {"1": {"application": "shotgun-diaries", "format": 1}}}', "is missing"),
    ],
)
def test_a_file_that_is_no_export_says_why(admin, content, cause):
    FILE.write_bytes(content)
    assert cause in admin.fails("import", FILE, "--data", "new")


def test_an_export_that_fails_leaves_what_was_there(admin, campaign):
    FILE.write_text("earlier")
    assert 'no campaign "nope"' in admin.fails("export", "nope", FILE)
    assert "No such file" in admin.fails("export", campaign, "nowhere/x.json")
    assert "not a file" in admin.fails("export", campaign, "data")
    assert "games are kept" in admin.fails("export", campaign, "data/games.sqlite3")
    assert FILE.read_text() == "earlier"
