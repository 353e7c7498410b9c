import pytest

from tests.support.lines import answered, play, refused

FEAR_ALONE = [6] + [1] * 10


@pytest.fixture
def afraid(party):
    assert "/stand" in party.say("ann", "/risk go back", dice=FEAR_ALONE).choices()
    return party


def test_standing_makes_a_failure_that_the_zm_narrates(afraid):
    afraid.say("ann", "Hm.")
    refused(afraid, "bob: /stand")
    heard = afraid.press("ann", "/stand")
    assert (heard.outcome, afraid.state["awaited"]) == ("failure", ["zed"])
    assert "/kill Nadia Voss" in heard.choices("zed")
    assert "1 failed" in answered(afraid, "ann: /stats")
    refused(afraid, "ann: /stand")


def test_standing_is_a_step(afraid):
    assert "stands by" in play(afraid, "ann: /stand", "zed: /undo").text
    assert "1 made through Fear" in answered(afraid, "ann: /stats")
    play(afraid, "ann: /stand")


@pytest.mark.parametrize("roll", ["bob: /risk lift", "bob: /shelter", "zed: /fear Rex"])
def test_the_next_roll_ends_the_choice(afraid, roll):
    play(afraid, roll)
    refused(afraid, "ann: /stand")
    assert not afraid.press("ann", "/stand").ok


@pytest.mark.parametrize("rule", ["forum", "director"])
def test_in_a_forum_game_or_with_no_zm_they_must_run(party, rule):
    play(party, f"zed: /rules on {rule}")
    heard = party.say("ann", "/risk go back", dice=FEAR_ALONE)
    assert (heard.outcome, "/stand" in heard.text) == ("fear", False)
    refused(party, "ann: /stand")
