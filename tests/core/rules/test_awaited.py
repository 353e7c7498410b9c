from contextlib import closing

import pytest

from sd_core.runtime.store import Store
from sd_core.testing import Table
from tests.support.lines import answered, play

HIT = [1, 6] + [1] * 10


def awaited(table):
    return table.state["awaited"]


@pytest.fixture
def posted(forum):
    """The ZM has opened a round."""
    forum.say("zed", "The generator dies.")
    return forum


def test_whoever_narrates_is_awaited_until_they_post_in_character(party):
    assert awaited(party) == []
    party.say("ann", "/risk run", dice=HIT)
    play(party, "bob: /risk lift")
    assert awaited(party) == ["ann", "zed"]
    party.say("ann", "(( one moment ))")
    answered(party, "ann: /diary")
    play(party, "zed: /narrate It falls.")
    assert awaited(party) == ["ann"]
    party.say("ann", "Nadia vaults the gate.")
    assert awaited(party) == []


def test_an_undone_or_amended_roll_no_longer_names_its_narrator(party):
    party.say("ann", "/risk run", dice=[1, 5, 1, 1, 1, 1])
    play(party, "zed: /amend gun")
    assert awaited(party) == ["ann"]
    play(party, "zed: /undo")
    assert awaited(party) == ["zed"]
    play(party, "zed: /undo")
    assert awaited(party) == []


@pytest.mark.parametrize("post", ["/say Hush.", "/diary Still here."])
def test_a_round_goes_to_the_players_and_back_to_the_zm(posted, post):
    assert awaited(posted) == ["ann", "bob", "cat"]
    play(posted, f"ann: {post}", "cat: /away", "zed: /kick @bob")
    assert awaited(posted) == ["zed"]
    play(posted, "cat: /back", "zed: /zm @cat")
    assert awaited(posted) == ["cat"]
    play(posted, "cat: /narrate Dawn.")
    assert awaited(posted) == ["ann"]


def test_only_an_answer_ends_a_voters_wait(forum):
    play(forum, "ann: /shelter", "bob: /say Hm.", "cat: /yes")
    assert awaited(forum) == ["bob"]


def test_nobody_is_awaited_between_sessions_or_at_the_next_begin(posted):
    play(posted, "zed: /end")
    assert awaited(posted) == []
    play(posted, "zed: /begin")
    assert awaited(posted) == []


def test_status_and_the_board_say_who_is_awaited_and_since_when(posted):
    posted.say("ann", "Nadia waits.")
    posted.wait("3h")
    assert "Waiting for bob and cat (3h so far)" in answered(posted, "ann: /status")
    assert "Waiting for bob and cat ⏳" in posted.board()


def test_one_nudge_then_one_offer_and_then_silence(posted):
    play(posted, "zed: /set clock_every off", "ann: /say Here.")
    assert posted.wait("47h").sent == []
    [nudge] = posted.restart("5d").sent
    assert [span.mention for span in nudge.parcel.text if span.mention] == ["test:bob", "test:cat"]
    assert posted.restart("47h").sent == []
    offer = posted.wait("2h")
    assert (offer.text, offer.choices("zed")) == ("", ["/away @bob", "/away @cat"])
    assert posted.wait("5d").sent == []
    assert posted.press("zed", "/away @bob", room="dm").ok
    assert awaited(posted) == ["cat"]


def test_the_room_is_told_how_to_replace_a_silent_zm(forum):
    play(forum, "ann: /risk run")
    assert "waiting for zed" in forum.wait("2d").text
    assert "/zm" in forum.wait("2d").text


def test_a_nudge_is_no_step_and_no_sign_of_life(posted):
    play(posted, "zed: /set clock_every 1d")
    assert "waiting" in posted.wait("6d").text
    assert (posted.campaign.phase, posted.campaign.day) == ("paused", 7)
    play(posted, "zed: /undo 6")
    assert posted.campaign.day == 1
    assert "waiting" not in posted.wait("5d").text


def test_nobody_is_chased_in_a_pause_and_the_time_starts_afresh_after_it(posted):
    play(posted, "ann: /pause")
    assert posted.wait("9d").sent == []
    play(posted, "ann: /resume")
    assert posted.wait("47h").sent == []
    assert "waiting" in posted.wait("2h").text


def test_with_no_zm_only_the_spotlight_is_awaited(forum):
    play(forum, "zed: /rules on director", "ann: /scenario salt-line")
    [first] = awaited(forum)
    forum.say("zed", "What a night.")
    assert awaited(forum) == [first]


def test_an_idle_game_has_no_deadline(tmp_path):
    with closing(Table(tmp_path)) as table, closing(Store(tmp_path)) as store:
        table.begin("forum", ann="fast Nadia")
        play(table, "zed: /set clock_every off")
        assert store.campaigns.soonest() is None
        table.say("zed", "Night falls.")
        assert store.campaigns.soonest()
        table.wait("5d")
        assert (awaited(table), store.campaigns.soonest()) == (["ann"], None)


def test_waits_that_began_within_the_hour_share_a_line(posted):
    posted.say("ann", "Nadia waits.")
    posted.wait("5m")
    posted.say("zed", "A gull screams.")
    assert answered(posted, "ann: /status").count("Waiting") == 1
