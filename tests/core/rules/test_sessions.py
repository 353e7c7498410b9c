import pytest

from tests.support.lines import answered, play, pool, refused

NEED_A_SESSION = [
    "ann: /risk run", "ann: /shelter", "zed: /abandon", "zed: /fear all", "zed: /attack",
    "zed: /clear", "zed: /twist", "zed: /tick", "zed: /turn Nadia", "ann: /power", "ann: /bite Rex",
]  # fmt: skip


def test_the_first_begin_needs_a_survivor(table):
    play(table, "zed: /new")
    assert "/join" in refused(table, "zed: /begin")


def test_the_first_begin_rolls_four_dice_for_each_present_survivor(table):
    play(table, "zed: /new", "ann: /join fast", "bob: /join fast", "cat: /join fast", "bob: /away")
    assert len(table.say("zed", "/begin", dice=[6, 5, 6, 1, 2, 3, 4, 6]).dice) == 8
    assert table.campaign.supplies == 3


def test_later_sessions_roll_nothing(party):
    play(party, "zed: /end")
    assert pool(party, "zed: /begin") == 0
    assert party.campaign.session == 2


def test_play_needs_a_session_in_progress(party):
    play(party, "zed: /end")
    for line in NEED_A_SESSION:
        assert "/begin" in refused(party, line)


def test_the_other_commands_work_during_setup(table):
    play(table, "zed: /new", "ann: /join fast Nadia", "bob: /join strong Rex", "ann: /odds")
    play(table, "ann: /split", "ann: /regroup", "ann: /diary Early.", "ann: /say Hello.")
    play(table, "ann: /pause", "ann: /resume", "zed: /end", "zed: /fix clock 3", "ann: /away")
    play(table, "zed: /infect Rex", "zed: /cure Rex", "zed: /kill Rex", "bob: /rise", "zed: /undo")
    assert (table.campaign.phase, table.campaign.clock) == ("setup", 3)


def test_play_goes_on_while_the_clock_is_paused(party):
    play(party, "bob: /pause", "ann: /risk run", "zed: /tick")
    assert (party.campaign.phase, party.campaign.day) == ("paused", 2)


def test_a_finished_campaign_accepts_only_reading_a_last_page_undo_and_new(party):
    play(party, "zed: /finish")
    for line in ("/join fast Dot", "/begin", "/fix clock 2", "/narrate Rain.", "/set erosion 1"):
        assert "over" in refused(party, f"zed: {line}")
    refused(party, "ann: /say Too late.")
    for line in ("/status", "/sheet", "/recap", "/stats", "/diary", "/rules", "/set", "/help"):
        answered(party, f"ann: {line}")
    play(party, "ann: /story", "zed: /undo", "zed: /finish", "ann: /diary The end.")
    refused(party, "ann: /diary Too late.")
    play(party, "ann: /new")
    assert party.state["zm"] == "ann"


@pytest.mark.parametrize("after", [1, 2])
def test_the_end_of_session_n_or_the_next_if_that_is_past_rescues_the_living(party, after):
    play(party, "zed: /end", "zed: /begin", f"zed: /set rescue_after {after}")
    play(party, "zed: /kill Rex", "bob: /rise", "cat: /away", "zed: /end")
    assert party.campaign.phase == "over"
    assert [each.status for each in party.campaign.survivors] == ["rescued", "zombie", "rescued"]


def test_an_earlier_session_brings_no_rescue(party):
    play(party, "zed: /set rescue_after 2", "zed: /end")
    assert party.campaign.phase == "between"
