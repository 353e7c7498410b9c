"""Asking for a roll."""

import pytest

from tests.support.lines import play, pool, refused


@pytest.mark.parametrize(
    "line", ["Nadia off-type: the gate", "nadia, off-type the gate", "Nadia off type, the gate"]
)
def test_her_player_is_awaited_and_gets_one_tap_with_the_odds(road, line):
    heard = road.say("zed", f"/call {line}")
    assert "31%" in heard.text
    assert road.state["awaited"] == ["ann"]
    [tap] = heard.choices()
    assert road.press("bob", tap).outcome is None
    rolled = road.press("ann", tap, dice=[1, 6])
    assert (rolled.outcome, rolled.dice) == ("success", [1, 6])
    assert "the gate" in rolled.text


def test_all_asks_each_and_each_roll_ends_one_wait(road):
    taps = road.say("zed", "/call all: hold your breath").choices()
    road.say("ann", "I hate this.")
    assert road.state["awaited"] == ["ann", "bob", "cat"]
    road.press("bob", taps[1], dice=[1] * 6)
    road.say("cat", "/risk I hum instead", dice=[1] * 6)
    assert road.state["awaited"] == ["ann", "zed"]
    assert road.press("cat", taps[2]).outcome is None
    assert road.press("ann", taps[0], dice=[1] * 6).outcome == "failure"


def test_a_group_is_called_by_its_name(road):
    road.say("zed", "/split Rex, June: the pharmacy")
    road.say("zed", "/call pharmacy: the alarm")
    assert road.state["awaited"] == ["bob", "cat"]


def test_a_called_roll_is_rolled_in_a_sanctuary_too(road):
    road.shelter(4)
    [tap] = road.say("zed", "/call Rex").choices()
    assert road.press("bob", tap, dice=[1] * 6).outcome == "failure"


@pytest.mark.parametrize("line", ["/call none", "/undo"])
def test_a_call_is_taken_back(road, line):
    road.say("zed", "/call Rex")
    road.say("zed", line)
    assert road.state["awaited"] == []


def test_with_no_name_it_asks_and_keeps_the_terms(road):
    heard = road.say("zed", "/call : the gate")
    assert "the gate" in road.press("zed", heard.choices()[0]).text
    assert "Nadia" in road.say("zed", "/call Nadai: the gate").text
    assert road.say("ann", "/call Rex").ok is False


def test_a_session_of_thirty_beats_takes_thirty_inputs(road):
    for n in range(10):
        speech = road.say("zed", f"/say as Voice {n % 3}: Line {n}.", room="dm")
        assert speech.text == f"Voice {n % 3}: Line {n}."
        [tap] = road.say("zed", f"/call Rex: door {n}", room="dm").choices()
        failure = road.press("bob", tap, dice=[1] * 6)
        assert "Fear" in road.press("zed", failure.choices("zed")[0], room="dm", dice=[1]).text


@pytest.mark.parametrize(
    ("terms", "typed", "dice"),
    [
        ("off-type", "I heave", 2),
        ("off-type, with Rex", "supplies 1: I heave", 2),
        ("supplies 2", "I heave", 8),
        ("supplies 2", "supplies 1: I heave", 7),
    ],
)
def test_a_typed_risk_has_the_zms_terms_once(road, terms, typed, dice):
    play(road, "zed: /fix supplies 3", f"zed: /call Nadia {terms}: the gate")
    assert pool(road, f"ann: /risk {typed}") == dice
    assert pool(road, "ann: /risk I run") == 6


def test_the_card_and_the_odds_have_the_terms_and_a_secret_risk_has_none(road):
    play(road, "zed: /call Nadia off-type")
    assert all("31%" in play(road, f"ann: {line}").text for line in ("/risk", "/odds"))
    assert len(play(road, "ann: /risk I run", room="dm").dice) == 6


def test_words_against_the_terms_are_refused_and_a_term_that_has_lapsed_is_dropped(road):
    play(road, "zed: /call Nadia with Rex")
    assert "“with Rex”" in refused(road, "ann: /risk alone: I run")
    play(road, "zed: /kill Rex")
    assert pool(road, "ann: /risk I run") == 5


def test_the_survivor_who_is_called_answers_though_another_is_active(road):
    play(road, "zed: /set survivors_each 2", "ann: /join sneaky Lily", "zed: /call Nadia")
    assert "Nadia fails" in play(road, "ann: /risk I run").text
