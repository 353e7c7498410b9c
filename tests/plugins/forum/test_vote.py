import pytest

from tests.support.lines import MISSES, answered, play, pool, refused
from tests.support.story import story

SIXES = [6] * 20


@pytest.fixture
def vote(forum):
    assert forum.say("ann", "/shelter the library").outcome == "vote"
    return forum


def inside(table):
    return [name for name, each in table.state["survivors"].items() if each["inside"]]


def test_the_dice_roll_when_the_last_has_answered_and_only_the_willing_go_in(vote):
    assert pool(vote, "cat: /yes") == 0
    heard = vote.say("bob", "/no", dice=[6, 6, 6, 1])
    assert (heard.outcome, inside(vote)) == ("success", ["Nadia Voss", "Theo"])


def test_on_failure_the_willing_are_trapped_and_no_group_changes(vote):
    heard = play(vote, "cat: /no", "bob: /yes")
    assert (heard.outcome, len(heard.dice), "Trapped" in heard.text) == ("failure", 8, True)
    assert {each.group for each in vote.campaign.survivors} == {0}


def test_a_player_answers_once_for_all_their_survivors_and_npcs_follow(forum):
    play(forum, "bob: /join fast Dot", "zed: /npc fast Tom", "ann: /shelter", "bob: /yes")
    answered(forum, "bob: /yes")
    assert pool(forum, "cat: /no") == 16


def test_a_lone_voter_rolls_at_once(forum):
    play(forum, "bob: /away", "cat: /split")
    assert play(forum, "ann: /shelter").outcome == "failure"


def test_only_players_present_in_the_group_vote(forum):
    play(forum, "cat: /split", "ann: /shelter")
    assert "no vote" in refused(forum, "cat: /yes")


def test_a_second_proposal_during_a_vote_is_refused(vote):
    assert "the library" in refused(vote, "bob: /shelter the bank")


def test_without_a_vote_there_is_nothing_to_answer_or_close(forum):
    for line in ("ann: /yes", "ann: /no", "zed: /shelter now"):
        assert "No vote" in refused(forum, line)


def test_the_zm_may_close_the_vote_and_silence_is_no(vote):
    refused(vote, "ann: /shelter now")
    vote.say("zed", "/shelter now", dice=SIXES)
    assert inside(vote) == ["Nadia Voss"]
    assert not vote.wait("3d").sent


def test_the_window_is_real_time_with_a_reminder_half_way(vote):
    play(vote, "zed: /pause", "cat: /no")
    assert not vote.wait("23h 59m").sent
    assert "bob: /yes" in vote.wait("1m").text
    assert not vote.restart(down="23h").sent
    assert vote.wait("1h", dice=SIXES).outcome == "success"


def test_a_window_that_ran_out_while_the_bot_was_down_brings_no_reminder(vote):
    heard = vote.restart(down="3d", dice=MISSES)
    assert (heard.outcome, "Still open" in heard.text) == ("failure", False)


def test_a_vote_whose_last_voter_has_left_waits_for_the_zm_or_its_deadline(vote):
    assert pool(vote, "cat: /no") == pool(vote, "bob: /away") == 0
    assert "waiting for the ZM" in answered(vote, "ann: /status")


def test_an_answer_is_a_step_and_the_reminder_is_not(vote):
    play(vote, "bob: /no")
    vote.wait("25h")
    play(vote, "zed: /undo", "bob: /yes")


@pytest.mark.parametrize("closer", [[], ["zed: /shelter now"]])
def test_a_reopened_vote_whose_time_is_up_gets_a_new_window(vote, closer):
    for line in closer:
        play(vote, line)
    vote.wait("50h", dice=MISSES)
    play(vote, "zed: /undo")
    assert vote.wait("47h").outcome is None
    assert vote.wait("1h", dice=SIXES).outcome == "success"


def test_a_vote_rests_while_the_forum_rules_are_off(vote):
    play(vote, "zed: /pause", "zed: /rules on booklet")
    assert not vote.wait("3d").sent
    assert play(vote, "zed: /rules on forum").outcome == "failure"


def test_undo_works_while_an_overdue_vote_rests(vote):
    play(vote, "zed: /pause", "zed: /rules on booklet", "zed: /kill Rex")
    vote.wait("3d")
    play(vote, "zed: /undo")
    assert vote.survivor("Rex").alive


def test_a_voter_may_change_their_mind_until_the_dice_roll(vote):
    play(vote, "bob: /no", "bob: /yes", "ann: /no")
    vote.say("cat", "/no", dice=SIXES)
    assert inside(vote) == ["Rex"]
    refused(vote, "ann: /yes")


def test_who_did_not_say_yes_comes_in_only_when_the_zm_admits_them(vote):
    play(vote, "bob: /no")
    vote.say("cat", "/yes", dice=SIXES)
    assert vote.say("bob", "/regroup", room="dm").choices("zed") == ["/regroup Rex"]
    assert vote.say("bob", "/regroup").ok is False
    assert not vote.press("bob", "/regroup Rex").ok
    assert vote.press("zed", "/regroup Rex").ok
    play(vote, "bob: /split", "bob: /regroup", "ann: /split", "ann: /regroup")
    assert inside(vote) == ["Nadia Voss", "Rex", "Theo"]


@pytest.mark.parametrize("is_reply", [True, False])
@pytest.mark.parametrize("answer", ["Yes", "yes!", "1.", "Yes, go in"])
def test_a_plain_answer_to_the_ballot_is_a_vote_and_no_prose(forum, answer, is_reply):
    ballot = forum.say("ann", "/shelter")
    assert "bob goes in" in forum.say("bob", answer, reply_to=ballot if is_reply else None).text
    assert "Rex:**" not in story(forum, "md")


def test_a_bare_yes_after_other_talk_gets_the_ballot_again(vote):
    vote.say("zed", "Do you trust her?")
    heard = vote.say("bob", "yes")
    assert (heard.ok, heard.choices()) == (None, ["/yes", "/no"])


def test_a_proposal_is_a_post(forum):
    forum.say("zed", "Night falls.")
    forum.wait("1m")
    play(forum, "ann: /shelter")
    assert forum.state["awaited"] == ["bob", "cat"]


def test_a_zm_in_another_room_is_offered_to_admit_someone(vote):
    [link] = vote.say("zed", "/link").choices()
    play(vote, f"zed: {link}", room="attic")
    play(vote, "cat: /no")
    vote.say("bob", "/yes", dice=SIXES)
    assert vote.say("cat", "/regroup", room="attic").choices("zed") == ["/regroup Theo"]
    assert vote.press("zed", "/regroup Theo", room="dm").ok
