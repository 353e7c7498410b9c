import pytest

from tests.support.lines import MISSES, play, pool, refused


def search(table, who, sixes):
    return table.say(who, "/shelter the depot", dice=[6] * sixes + MISSES)


def test_more_sixes_than_heads_are_the_security_and_add_to_the_supplies(party):
    heard = search(party, "ann", 4)
    assert (heard.outcome, len(heard.dice)) == ("success", 12)
    assert (party.state["security"], party.campaign.supplies) == (4, 7)


def test_as_many_sixes_as_heads_fail_and_the_reply_shows_the_odds(party):
    heard = search(party, "ann", 3)
    assert (heard.outcome, party.state["security"], party.campaign.supplies) == ("failure", None, 3)
    assert "13%" in heard.text
    assert "zed narrates" in heard.text
    assert "/rules on barricades" in heard.choices()


def test_the_bot_does_not_ration_searches(party):
    assert [search(party, "ann", sixes).outcome for sixes in (0, 4)] == ["failure", "success"]


@pytest.mark.parametrize(("counted", "outcome"), [("on", "failure"), ("off", "success")])
def test_the_helpless_roll_nothing_and_count_as_heads(party, counted, outcome):
    play(party, "zed: /npc helpless Theo", f"zed: /set count_helpless {counted}")
    heard = search(party, "ann", 4)
    assert (heard.outcome, len(heard.dice)) == (outcome, 12)


def test_the_finders_become_the_main_group_and_the_former_one_is_left_outside(party):
    play(party, "ann: /split")
    assert len(search(party, "ann", 2).dice) == 4
    assert [each["inside"] for each in party.state["survivors"].values()] == [True, False, False]
    assert pool(party, "bob: /risk run") == 5


def test_the_zm_searches_with_the_main_group(party):
    play(party, "zed: /npc fast Tom", "zed: /split Tom, Rex")
    assert pool(party, "zed: /shelter") == 8


def test_a_sanctuary_ends_an_open_attack_as_clear_does(party):
    play(party, "zed: /fix clock 7", "zed: /attack")
    search(party, "ann", 4)
    assert (party.campaign.attack, party.campaign.clock) == (None, 0)


def test_there_is_one_sanctuary_at_most(party):
    party.shelter(security=4)
    play(party, "ann: /split")
    assert "/abandon" in refused(party, "ann: /shelter")


@pytest.mark.parametrize("who", ["bob", "zed"])
def test_a_player_inside_or_the_zm_may_abandon_it(party, who):
    party.shelter(security=4)
    play(party, "ann: /split")
    refused(party, "ann: /abandon")
    play(party, f"{who}: /abandon")
    assert party.campaign.sanctuary is None


@pytest.mark.parametrize("test", ["/tick", "/attack", "/fix clock 8", "/fix security 3"])
def test_a_sanctuary_found_below_the_clock_is_warned_of_and_stands_until_tested(party, test):
    play(party, "zed: /fix clock 7")
    assert "will breach" in search(party, "ann", 4).text
    play(party, "zed: /twist", "zed: /fix supplies 1")
    assert party.state["security"] == 4
    play(party, f"zed: {test}")
    assert (party.state["security"], party.state["attack"]) == (None, party.campaign.clock)
