"""Nights, absences and silences in a game that takes weeks."""

from datetime import UTC, datetime

import pytest

from sd_core.ports import plain
from tests.support.lines import answered, play, refused


@pytest.fixture
def forum(monkeypatch, make_table):
    """It is 23:00 UTC, two days before Berlin's summer time begins."""
    monkeypatch.setattr("time.time", datetime(2027, 3, 25, 23, tzinfo=UTC).timestamp)
    table = make_table()
    table.begin("forum", ann="fast Nadia", bob="strong Rex", cat="clever June")
    return table


@pytest.mark.parametrize(
    ("code", "typed", "zone"),
    [
        ("en", "europe/berlin", "Europe/Berlin"),
        ("en", "I live in New York", "America/New_York"),
        ("en", "PST", "America/Los_Angeles"),
        ("en", "Japan", "Asia/Tokyo"),
        ("en", "4:32", "UTC+05:30"),
        ("en", "it's 6 pm", "UTC-05:00"),
        ("en", "GMT-3", "UTC-03:00"),
        ("de", "Wien", "Europe/Vienna"),
        ("de", "München", "Europe/Berlin"),
        ("es", "Ciudad de México", "America/Mexico_City"),
        ("pt-BR", "São Paulo", "America/Sao_Paulo"),
        ("ru", "Москва", "Europe/Moscow"),
    ],
)
def test_a_zone_is_given_by_its_name_a_city_or_the_time(forum, code, typed, zone):
    play(forum, f"zed: /language {code}")
    assert zone in answered(forum, f"ann: /timezone {typed}")


@pytest.mark.parametrize("typed", ["Atlantis", "25:61", "UTC+30", "../../etc", "Moscow+2"])
def test_what_is_no_zone_is_refused(forum, typed):
    refused(forum, f"ann: /timezone {typed}")


def test_a_nudge_waits_for_the_morning_and_names_no_zone(forum):
    play(forum, "ann: /timezone Berlin")
    forum.say("zed", "The bus is dead.")
    assert "waiting for bob and cat" in forum.wait("2d").text
    assert forum.wait("6h 59m").sent == []
    nudge = forum.wait("1m").text
    assert "waiting for ann" in nudge
    assert "Berlin" not in nudge
    assert "timezone" not in nudge


def test_a_votes_reminder_waits_for_the_morning_too(forum):
    play(forum, "bob: /timezone UTC", "ann: /shelter the farm")
    assert "bob" not in forum.wait("1d").text
    reminder = forum.wait("9h").text
    assert "bob" in reminder
    assert "cat" not in reminder


@pytest.mark.parametrize("who", ["ann", "zed"])
def test_nothing_that_others_see_shows_a_zone_that_was_set_in_private(monkeypatch, make_table, who):
    monkeypatch.setattr("time.time", datetime(2027, 3, 25, 23, tzinfo=UTC).timestamp)

    def seen_with(zone):
        table = make_table()
        table.begin("forum", ann="fast Nadia")
        play(table, f"{who}: /timezone {zone}", room="dm")
        table.say("zed", "The bus is dead.")
        if who == "zed":
            table.say("ann", "We walk.")
        sent = [(hour, s.parcel) for hour in range(120) for s in table.wait("1h").sent]
        own = [plain(parcel.text) for _, parcel in sent if parcel.to == f"test:{who}"]
        assert own == [f"The game is waiting for {who}."]
        return [(hour, plain(each.text)) for hour, each in sent if each.to != f"test:{who}"]

    assert seen_with("Berlin") == seen_with("Tokyo") != []


def test_so_a_votes_reminder_comes_in_private_where_it_can_be_answered(forum):
    play(forum, "bob: /timezone UTC", room="dm")
    play(forum, "ann: /shelter the farm")
    heard = forum.wait("33h")
    assert ("bob" in heard.text, "Still open" in heard.to("bob")) == (False, True)
    assert forum.press("bob", "/yes", room="dm").ok


def test_someone_with_no_zone_is_told_of_it_once(forum):
    for is_first in (True, False):
        forum.say("zed", "The bus is dead.")
        nudge = forum.wait("2d").text
        assert "waiting for" in nudge
        assert ("/timezone" in nudge) is is_first
        for who in ("ann", "bob", "cat"):
            forum.say(who, "We walk.")


def test_a_zone_is_shown_only_in_private_and_can_be_erased(forum):
    play(forum, "ann: /timezone Lisbon", room="dm")
    assert "Lisbon" in play(forum, "ann: /timezone", room="dm").to("ann")
    assert "Lisbon" not in play(forum, "ann: /timezone").text
    play(forum, "ann: /timezone off")
    assert "Lisbon" not in play(forum, "ann: /timezone", room="dm").to("ann")


def test_forgetme_erases_the_zone(forum):
    play(forum, "ann: /timezone Lisbon", "ann: /forgetme", room="dm")
    assert forum.press("ann", "/forgetme", room="dm").ok
    assert "Lisbon" not in play(forum, "ann: /timezone", room="dm").to("ann")


@pytest.mark.parametrize("line", ["bob: /away 3d", "bob: /away for 3 days", "zed: /away Rex 72h"])
def test_someone_who_is_away_for_a_time_comes_back(forum, line):
    play(forum, line)
    assert "bob is back" not in forum.restart("71h").text
    assert "bob is back" in forum.wait("1h").text
    assert not forum.campaign.player(3).away


def test_an_absence_with_no_time_replaces_one_with_a_time(forum):
    play(forum, "bob: /away 3d", "bob: /back", "bob: /away", "cat: /away 1d", "cat: /away")
    assert "is back" not in forum.wait("4d").text


def test_a_time_that_cannot_be_read_offers_a_plain_absence(forum):
    refused(forum, "bob: /away until Friday")
    assert forum.press("bob", "/away").ok


def test_silence_counts_from_the_last_act_of_any_kind(forum):
    forum.say("zed", "The bus is dead.")
    play(forum, "zed: /set consent_window 20d", "ann: /shelter the farm", "cat: /away")
    forum.wait("1d")
    play(forum, "bob: /yes")
    forum.say("zed", "Go on.")
    assert "bob" not in forum.wait("47h").text
    assert "bob has been silent for 4d" in forum.wait("49h").to("zed")


def test_a_skipped_narration_ends_with_its_players_next_act(forum):
    forum.say("ann", "/risk I run", dice=[6] * 9)
    play(forum, "ann: /status")
    assert forum.state["awaited"] == ["ann"]
    play(forum, "ann: /split")
    assert forum.state["awaited"] == []


def test_a_skipped_narration_does_not_hide_its_player_from_the_next_rounds_nudge(forum):
    forum.say("ann", "/risk I run", dice=[6] * 9)
    forum.wait("5d")
    forum.say("zed", "The bus is dead.")
    assert "waiting for ann, bob and cat" in forum.wait("2d").text
