"""Someone who only takes choices is offered ones that work, and always a next one."""

import pytest

from tests.support.lines import MISSES, play


@pytest.mark.long
@pytest.mark.parametrize(
    ("before", "who", "menu"),
    [
        ("zed: /fix clock 0", "zed", "/panel"),
        ("ann: /away", "ann", "/panel"),
        ("zed: /tick", "zed", "/fix"),
        ("zed: /tick", "ann", "/fix"),
    ],
)
def test_no_choice_of_a_menu_is_refused(make_table, before, who, menu):
    def at_the_menu():
        table = make_table()
        table.begin(ann="fast Nadia", bob="strong Rex")
        return table, play(table, before, f"{who}: {menu}").choices()

    _, choices = at_the_menu()
    assert choices
    for choice in choices:
        heard = at_the_menu()[0].press(who, choice, dice=MISSES)
        assert heard.ok, f"{choice}: {heard.text}"


@pytest.mark.parametrize(
    ("who", "line", "way_back"), [("ann", "/away", "/back"), ("zed", "/end", "/begin")]
)
def test_what_stops_play_offers_the_way_back(party, who, line, way_back):
    party.say(who, line)
    assert party.press(who, way_back).ok


def test_a_second_proposal_offers_the_ballot_of_the_first(forum):
    heard = play(forum, "ann: /shelter the mill")
    assert forum.say("bob", "/shelter the barn").choices() == heard.choices() == ["/yes", "/no"]


def test_in_a_forum_game_a_caption_ends_with_the_footer(forum):
    footer = play(forum, "ann: /roll").text.splitlines()[-1]
    assert "Security" in footer
    assert forum.say("bob", "/story").text.endswith(f"\n{footer}")
    assert footer not in forum.say("bob", "/story", room="dm").to("bob")


def test_a_risk_with_no_dice_claims_no_cost_and_says_what_would_give_some(forum):
    text = play(forum, "cat: /risk gun").text
    assert "would give dice" in text
    assert "made from" not in text


def test_undoing_an_amendment_says_that_the_risk_stands(party):
    assert "The risk stands" in play(party, "ann: /risk run", "zed: /amend gun", "zed: /undo").text
