"""`/forgetme` and `forget`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from sd_core.ports import Account
from sd_core.runtime.erasure import worker
from sd_core.testing import Table
from tests.support.bot import eventually
from tests.support.lines import play
from tests.support.privacy import begin, dm, found_in
from tests.support.story import message, story

WRITTEN = {
    "table": [
        "/join Name: Marguerite Vale\nArchetype: fast\nJournal: grew up in quokka1",
        "/risk gun: quokka2 and run",
        "/say quokka3",
        "quokka4, said in passing",
        "/diary quokka5\ntruth: quokka6 is real",
        "/split Marguerite: Quokka7 Lane",
        "/shelter Quokka8 Depot",
    ],
    "dm": ["/diary quokka9", "/note quokka10", "/whisper quokka11", "/risk quokka12 quietly"],
}
TRACES = "quokka", "Quokka", "marguerite", "Marguerite", "Peggy"


def forget_me(table, who):
    assert "for good" in dm(table, who, "/forgetme").to(who)
    return dm(table, who, "1")


@pytest.fixture
def written(road):
    """Marguerite has written in every way, under two names, in a group and in a solo game."""
    play(road, "zed: /set keep all", "zed: /set diary_words 0", "zed: /set shelter_target 2")
    for room, lines in WRITTEN.items():
        for line in lines:
            assert road.say("marguerite", line, room=room, dice=[6] * 12).ok is not False, line
            if line.startswith("/join"):
                play(road, "zed: /end", "zed: /begin")
    peggy = Account("test:marguerite", "Peggy", "@marguerite")
    road.receive(replace(message("marguerite", "/away"), sender=peggy))
    play(road, "zed: /back @marguerite", "zed: /fear Marguerite", "bob: /say Bob's own words.")
    play(road, "zed: /fix clock 20", "bob: /risk gun: lift the gate", "zed: /kick")
    play(road, "zed: /whisper Marguerite: Zed's own whisper", room="dm")
    solo = "/new Quokka13", "/party night-shift", "/scenario high water", "/say quokka14"
    play(road, *(f"marguerite: {line}" for line in solo), room="dm")
    play(
        road,
        "marguerite: /language de",
        "marguerite: /language en",
        "marguerite: /x quokka15",
        room="dm",
    )
    return road


def test_no_word_name_or_id_of_theirs_is_left_in_the_file(written, data):
    assert found_in(data, *TRACES) == list(TRACES)
    assert "backups" in forget_me(written, "marguerite").to("marguerite")
    assert found_in(data, *TRACES) == []


def test_the_others_play_on_with_their_own_words_and_the_survivor(written):
    forget_me(written, "marguerite")
    play(written, "bob: /risk run", "zed: /undo", "zed: /finish")
    book = story(written, "md")
    assert all(each in book for each in ("Bob's own words", "lift the gate", "Zed's own whisper"))
    assert {name: each["player"] for name, each in written.state["survivors"].items()} == {
        "Nadia": "ann",
        "Rex": "bob",
        "Survivor 3": None,
    }


def test_a_survivor_with_a_name_of_their_own_keeps_it(road):
    forget_me(road, "ann")
    play(road, "ann: /join clever June", "zed: /risk as Nadia: run")


def test_it_does_nothing_until_it_is_confirmed(written, data):
    dm(written, "marguerite", "/forgetme")
    dm(written, "marguerite", "2")
    assert found_in(data, "quokka3", "quokka14") == ["quokka3", "quokka14"]


def test_a_borrowed_name_erases_nothing_of_anyone_elses(road):
    play(road, "bob: /say the gate is shut", "bob: /risk the gate")
    for name in ("the gate", "bob", "Rex", "Salt Road"):
        road.receive(replace(message("ann", "/away"), sender=Account("test:ann", name)))
    before = story(road, "md")
    forget_me(road, "ann")
    after = story(road, "md")
    assert "the gate is shut" in after
    assert after.count("the gate") == before.count("the gate")
    assert after.count("Rex") == before.count("Rex") > 0
    assert "Salt Road" in road.say("bob", "/status").text


def test_the_zms_chair_is_left_for_an_admin_to_fill(road, data):
    assert "/zm" in forget_me(road, "zed").text
    assert not found_in(data, "test:zed", "Salt Road")
    assert not road.say("zed", "/tick").ok
    assert not road.say("ann", "/zm @ann").ok
    road.admins.add("ann")
    play(road, "ann: /zm @ann", "ann: /tick")


def test_a_game_with_no_zm_goes_on_under_a_new_host(table):
    play(table, "zed: /new director", "zed: /join fast Mo", "ann: /join fast Nadia", "zed: /begin")
    play(table, "zed: /scenario high water")
    assert "ann is the host" in forget_me(table, "zed").text
    for _ in range(3):
        take = next(each for each in table.say("ann", "/scene").choices() if "/take" in each)
        assert table.press("ann", take, dice=[6] * 12).ok


def test_a_kick_outlasts_it(road, data):
    play(road, "zed: /kick @bob")
    forget_me(road, "bob")
    assert road.say("bob", "/join fast Mo").ok is None
    assert not found_in(data, "test:bob")
    play(road, "zed: /unkick @bob", "bob: /join fast Mo")


def rescue(table):
    play(table, "zed: /set rescue_after 1", "zed: /end")
    old = table.campaign.id
    play(table, "zed: /new", "cat: /join fast Mo")
    return old


def test_it_reaches_the_rooms_next_campaign(road, data):
    rescue(road)
    forget_me(road, "ann")
    assert found_in(data, "test:ann", "test:bob") == ["test:bob"]


@pytest.mark.long
@pytest.mark.parametrize("turns", [0, 2, 4, 7])
def test_an_erasure_that_is_cut_short_is_finished_at_the_next_start(
    written, data, monkeypatch, turns
):
    def killed(self):
        while ready := self._ready():
            for _ in self._do(*ready):
                if next(left, None) is None:
                    return

    left = iter(range(turns))
    with monkeypatch.context() as patch:
        patch.setattr(worker.ErasureWorker, "finish", killed)
        dm(written, "marguerite", "/forgetme")
        left = iter(range(turns))
        dm(written, "marguerite", "1")
    assert found_in(data, *TRACES)
    written.restart()
    assert found_in(data, *TRACES) == []


async def test_the_running_bot_forgets_a_person_once_it_has_told_them(bridged, red, blue):
    blue.held.add("#table")
    await red.say("ann", "quokka talk that waits to cross")
    await red.ask("ann", "/say quokka speech")
    asked = await red.ask("ann", "/forgetme", "dm")
    await red.press("ann", asked, "/forgetme", "dm")
    await eventually(lambda: not found_in(bridged.data_dir, "red:ann", "quokka", "Ann"))
    assert "You are forgotten" in red.texts("ann")[-1]


@pytest.mark.parametrize("then", ["a restart", "quiet"])
async def test_a_large_file_is_zeroed_at_once_and_compacted_when_nobody_plays(
    bridged, red, monkeypatch, then
):
    monkeypatch.setattr(worker, "QUICK_TO_COMPACT", 0)
    await red.ask("ann", "/say " + "quokka " * 2000)
    await red.ask("ann", "/strike")
    await eventually(lambda: not found_in(bridged.data_dir, "quokka"))
    assert bridged.store.sql.one("PRAGMA freelist_count") > 2
    if then == "quiet":
        monkeypatch.setattr(worker, "QUIET", 0.2)
        await red.ask("ann", "/say One more.")
        await red.ask("ann", "/strike")
    else:
        await bridged.restart()
    await eventually(lambda: bridged.store.sql.one("PRAGMA freelist_count") <= 2)


def test_forgetting_a_campaign_touches_nothing_of_another(admin):
    with closing(Table(Path("data"))) as table:
        begin(table, "table", "Salt Road", ann="fast Nadia")
        play(table, "ann: /language de", "ann: /new", room="dm")
        solo = table.campaign.id
    with closing(sqlite3.connect("data/games.sqlite3", isolation_level=None)) as sql:
        sql.execute(
            "INSERT INTO accounts (id, name, handle, home)"
            " VALUES ('away:ann', 'ann', '', 'test:ann')"
        )
    with closing(Table(Path("data"))) as table:
        dm(table, "zed", "/whisper Nadia: it still waits")
    admin.ok("forget", solo, "--data", "data")
    assert found_in(Path("data"), solo) == []
    with closing(sqlite3.connect("data/games.sqlite3")) as sql:
        assert sql.execute("SELECT address FROM outbox").fetchall() == [("away:ann",)]
    with closing(Table(Path("data"))) as table:
        assert "Angst" in dm(table, "ann", "/sheet").to("ann")


def test_forgetting_a_campaign_leaves_no_rescued_player_or_onlooker_behind(admin):
    with closing(Table(Path("data"))) as table:
        begin(table, "table", "Salt Road", ann="fast Nadia")
        play(table, "evelyn: /status")
        old = rescue(table)
    admin.ok("forget", old, "--data", "data")
    assert found_in(Path("data"), old, "test:ann", "Nadia", "evelyn", "Salt Road", "Mo") == ["Mo"]


def test_a_month_after_its_end_a_game_keeps_only_its_campaign_and_history(table, data):
    play(table, "ann: /new", "ann: /party night-shift", "ann: /scenario high water", room="dm")
    play(table, "ann: /say Farewell.", "ann: /finish", "eve: /help", room="dm")
    table.restart("31d")
    [file] = data.rglob("games.sqlite3")
    with closing(sqlite3.connect(file)) as sql:
        for name in ("undo_points", "offers", "messages"):
            assert sql.execute(f"SELECT count(*) FROM {name}").fetchone() == (0,), name
        assert sql.execute("SELECT id FROM accounts").fetchall() == [("test:ann",)]
    assert "Farewell" in story(table, who="ann", room="dm")
