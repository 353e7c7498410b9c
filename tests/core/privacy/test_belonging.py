"""Who belongs to a campaign, and what those who are out of it may do and read."""

import pytest

from tests.support.lines import play, refused
from tests.support.privacy import begin, change, dm, everything, found_in
from tests.support.story import story

WAYS_OUT = {
    "kicked": lambda table: play(table, "zed: /kick @bob"),
    "banned": lambda table: change(table, "bob", "banned"),
    "left": lambda table: change(table, "bob", "left"),
}


@pytest.fixture(params=WAYS_OUT)
def without_bob(request, road):
    play(road, "zed: /set diary_words 0", "ann: /say Early words.", "bob: /say His own words.")
    dm(road, "ann", "/diary A sealed confession.")
    WAYS_OUT[request.param](road)
    play(road, "ann: /say Later words.", "cat: /join clever Latecomer", "zed: /end", "zed: /begin")
    play(road, "ann: /diary Later page. truth: a later truth")
    return road


@pytest.mark.parametrize("line", ["/zm @ann", "/kick @ann"])
def test_nobody_is_enrolled_by_a_stranger(road, line):
    play(road, "eve: /new", room="lair")
    heard = road.say("eve", line, room="lair")
    assert (heard.ok, heard.to("ann"), len(road.campaign.players)) == (False, "", 1)


def test_an_admin_may_take_the_chair_for_themselves(road):
    road.admins.add("eve")
    play(road, "eve: /zm @eve")
    assert road.state["zm"] == "eve"


@pytest.mark.long
@pytest.mark.parametrize(
    "line",
    ["/say Boo.", "/x", "/lines Boo", "/whisper Boo", "/diary Boo.", "/pause", "/status", "/back"],
)
def test_whoever_is_out_cannot_reach_the_table_or_see_how_it_stands(without_bob, line):
    heard = dm(without_bob, "bob", line)
    assert (heard.ok, {sent.parcel.to for sent in heard.sent}) == (False, {"test:bob"})


@pytest.mark.parametrize("is_over", [False, True])
def test_the_past_ends_where_they_went(without_bob, is_over):
    if is_over:
        play(without_bob, "zed: /finish")
    lines = "/story md", "/story", "/recap", "/diary", "/diary Nadia", "/diary truths"
    heard = [dm(without_bob, "bob", line) for line in lines]
    read = "".join(map(everything, heard))
    assert all(each.ok for each in heard)
    assert "Early words" in read
    assert [
        each for each in ("Later", "later truth", "Latecomer", "confession") if each in read
    ] == []


def test_they_may_still_strike_their_words(without_bob):
    dm(without_bob, "bob", "/strike")
    assert dm(without_bob, "bob", "1").ok
    assert "His own words" not in story(without_bob)


def test_no_secret_is_sent_to_them(without_bob):
    assert not dm(without_bob, "zed", "/whisper Rex: psst").ok
    assert not dm(without_bob, "zed", "/infect Rex").to("bob")


def test_a_kick_closes_that_campaign_alone(road):
    begin(road, "attic", "High Rise", zm="yan", bob="clever June")
    dm(road, "bob", "/game Salt Road")
    play(road, "zed: /kick @bob")
    assert "move on" in dm(road, "bob", "/x").to("#attic")
    assert dm(road, "bob", "/new").ok


def test_a_ban_is_a_kick_until_the_zm_lifts_it(road):
    assert "out of this campaign" in change(road, "bob", "banned").text
    change(road, "bob", "present")
    assert road.say("bob", "/join fast Mo").ok is None
    play(road, "zed: /unkick @bob", "bob: /join fast Mo")
    assert road.survivor("Rex").status == "retired"


@pytest.mark.parametrize(
    "comes_back", [lambda t: change(t, "bob", "present"), lambda t: t.say("bob", "hi")]
)
def test_someone_who_left_is_away_until_they_are_back(road, comes_back):
    play(road, "zed: /tick")
    assert "has left" in change(road, "bob", "left").text
    play(road, "zed: /undo", "ann: /say Meanwhile.")
    assert "come back" in refused(road, "zed: /back @bob")
    assert not dm(road, "bob", "/say Boo.").ok
    comes_back(road)
    assert "Meanwhile" in dm(road, "bob", "/recap").to("bob")
    assert dm(road, "bob", "/risk run").ok


@pytest.fixture
def linked(road):
    [link] = road.say("zed", "/link").choices()
    play(road, f"zed: {link}", "cat: /join clever June", "bob: /status", room="attic")
    return road


def test_leaving_one_of_two_rooms_changes_nothing(linked):
    assert not change(linked, "bob", "left").sent
    assert dm(linked, "bob", "/say Still here.").ok


def test_a_linked_room_cannot_ban_the_zm_or_the_first_rooms_players(linked):
    for who in ("zed", "ann"):
        assert not change(linked, who, "banned", room="attic").sent
    assert "out of this campaign" in change(linked, "cat", "banned", room="attic").text


def test_those_of_an_unlinked_room_are_away(linked):
    play(linked, "zed: /unlink attic", "ann: /say Later words.")
    assert "Later" not in everything(dm(linked, "cat", "/recap"))
    assert "Later" in everything(dm(linked, "bob", "/recap"))


def test_a_banned_zm_hears_no_more_secrets_and_an_admin_fills_the_chair(road):
    assert "/zm" in change(road, "zed", "banned").text
    assert not dm(road, "ann", "/risk I pocket it").to("zed")
    assert not dm(road, "zed", "/narrate Boo.").ok
    road.admins.add("bob")
    play(road, "bob: /zm @ann", "ann: /tick")


def test_nothing_is_stored_of_an_onlooker(road, data):
    play(road, "evelyn: /status", "evelyn: /roll")
    change(road, "evelyn", "banned")
    assert found_in(data, "test:evelyn", "test:bob") == ["test:bob"]
