import sqlite3
from contextlib import closing, suppress

import pytest

from sd_core.config.problem import Problem
from sd_core.ports import Closed
from sd_core.runtime import store as stores
from sd_core.runtime.store import Store, history, offers, outbox
from sd_core.runtime.store.migrations import FORMAT
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.testing import Table


@pytest.fixture
def table(tmp_path):
    with closing(Table(tmp_path)) as table:
        table.begin(ann="fast Nadia")
        yield table


@pytest.fixture
def store(table, tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


def run(statements):
    def spoil(path):
        with closing(sqlite3.connect(path)) as sql:
            sql.executescript(statements)

    return spoil


def edit(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (edit(lambda whole: b"garbage" * 1000), "restore"),
        (edit(lambda whole: whole[: len(whole) // 2]), "restore"),
        (edit(lambda whole: whole[:16384] + b"\xff" * 4096 + whole[20480:]), "restore"),
        (run(f"PRAGMA user_version = {FORMAT + 1}"), "upgrade"),
        (run("PRAGMA application_id = 7"), "another data folder"),
    ],
    ids=["overwritten", "cut short", "one page", "newer", "foreign"],
)
def test_a_database_that_is_not_sound_is_refused_untouched(table, tmp_path, spoil, advice):
    table.close()
    spoil(path := tmp_path / "games.sqlite3")
    before = path.read_bytes()
    with pytest.raises(Problem, match=advice):
        Table(tmp_path)
    assert path.read_bytes() == before


def test_a_campaign_with_nothing_readable_is_left_as_it_is_and_stops_no_other(table, store):
    spoilt, table.forgiving = table.campaign.id, True
    store.sql("UPDATE undo_points SET point = x'00'")
    for who, line in (("zed", "/new"), ("ann", "/join fast June"), ("zed", "/begin")):
        table.say(who, line, room="attic")
    store.sql("UPDATE campaigns SET document = '{\"campaign\": 3}' WHERE id = ?", spoilt)
    assert spoilt in table.say("zed", "/status").text
    table.restart("10m")
    assert table.say("zed", "/status", room="attic").ok
    assert table.campaign.day == 2
    assert store.sql.one("SELECT document FROM campaigns WHERE id = ?", spoilt) == '{"campaign": 3}'


def test_a_step_that_fails_after_its_campaign_was_written_changes_nothing(table, store):
    table.forgiving = True
    store.sql("CREATE TRIGGER jam BEFORE INSERT ON history BEGIN SELECT raise(ABORT, 'jam'); END")
    assert not table.say("zed", "/fix supplies 7").ok
    store.sql("DROP TRIGGER jam")
    table.say("zed", "/fix supplies +1")
    assert table.campaign.supplies == 1


@pytest.mark.parametrize("fails", [False, True])
def test_a_transaction_waits_for_the_disk_after_one_that_did_not(store, fails):
    normal, full = 1, 2
    with suppress(ZeroDivisionError), store.transaction(durable=False):
        assert store.sql.one("PRAGMA synchronous") == normal
        if fails:
            raise ZeroDivisionError
    with store.transaction():
        assert store.sql.one("PRAGMA synchronous") == full


def test_what_another_process_writes_is_read_at_the_next_step(table, store):
    stored = store.campaigns.load(table.campaign.id)
    stored.campaign.supplies = 7
    store.campaigns.save(stored, due=stored.due, now=0)
    table.say("zed", "/fix supplies +1")
    assert table.campaign.supplies == 8


def test_undo_offers_and_inputs_seen_are_bounded(table, store, monkeypatch):
    monkeypatch.setattr(stores, "INPUTS_REMEMBERED", 10)
    monkeypatch.setattr(stores, "_PRUNE_EVERY_INPUTS", 5)
    monkeypatch.setattr(offers, "_MOST_OFFERS", 10)

    def sizes_after(steps):
        for _ in range(steps):
            table.say("ann", "/risk run", dice=[1] * 4)
        return [
            store.sql.one(f"SELECT count(*) FROM {n}") for n in ("undo_points", "offers", "seen")
        ]

    assert sizes_after(30) == sizes_after(30)


@pytest.mark.parametrize(
    "lines",
    [
        [("ann", "/risk off-type alone", "table")],
        [("ann", "/risk off-type alone", "table"), ("zed", "/fix supplies +1", "table")],
        [("zed", "/infect Nadia", "dm"), ("zed", "/cure Nadia", "dm")],
    ],
    ids=["no roll", "mixed", "secret"],
)
def test_what_is_kept_for_undo_and_amend_is_bounded(table, store, monkeypatch, lines):
    monkeypatch.setitem(history._DEPTHS, "secret", 10)

    def kept_after(rounds):
        for who, line, room in lines * rounds:
            assert table.say(who, line, room=room).ok
        return store.sql.one("SELECT count(*) FROM undo_points")

    assert kept_after(25) == kept_after(5)


@pytest.mark.parametrize(
    ("closed", "ticks"),
    [("test:#hall/7", False), ("test:#hall", False), ("test:#hall/", True), ("test:#hal", True)],
)
def test_the_clock_stands_while_its_room_or_the_one_above_is_closed(table, closed, ticks):
    for who, line in (("zed", "/new"), ("ann", "/join fast June"), ("zed", "/begin")):
        table.say(who, line, room="hall/7")
    table.receive(Closed(id="out", room=closed))
    assert bool(table.wait("10m").to("#hall/7")) is ticks


@pytest.mark.parametrize("kinds", [["Joined"], ["RiskTaken"], ["RiskTaken", "Joined"]])
def test_the_history_finds_risks_and_rarer_events_alike(table, store, kinds):
    table.say("ann", "/risk run", dice=[6] * 4)
    found = store.history.entries(table.campaign.id, kinds, rolled=False)
    assert [entry.kind for entry in found] == kinds


def test_a_rare_event_is_found_without_reading_through_the_risks(table, store):
    def work_after(risks):
        for _ in range(risks):
            table.say("ann", "/risk run", dice=[6] * 4)
        instructions = []
        store.sql._connection.set_progress_handler(lambda: instructions.append(1), 1)
        assert list(store.history.entries(table.campaign.id, ["Joined"], rolled=False))
        return len(instructions)

    work_after(1)  # The first query also reads the schema.
    assert work_after(1) == work_after(30)


def test_a_full_queue_drops_its_oldest_items(store, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_WAITING", 3)
    for number in range(10):
        store.outbox.add("away:#room", QueuedReply(key=str(number)))
    waiting = store.outbox.queue("away:#room", outbox.Rank.REPLY)
    assert [each.item.key for each in waiting] == ["7", "8", "9"]
