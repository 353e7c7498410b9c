import pytest

from tests.support.lines import answered, game_of, play, refused
from tests.support.story import chapters, write

DEEPEST_UNDO = 20
"""As docs/limits.md states it."""
FIVE = [1, 5, 1, 1, 1, 1]


def book(table):
    [file] = [sent.parcel.file for sent in play(table, "zed: /story md").sent if sent.parcel.file]
    return chapters(file.content.decode())


@pytest.mark.parametrize("steps", [1, DEEPEST_UNDO])
def test_an_older_risk_is_read_with_the_faces_fear_and_company_that_it_had(party, steps):
    party.say("ann", "/risk cut the chain", dice=FIVE)
    play(party, "zed: /fix fear Nadia 4", "bob: /split", "zed: /kill June", "zed: /kill Nadia")
    play(party, *["zed: /fix clock +1"] * steps)
    before = game_of(party)
    heard = play(party, "zed: /amend Nadia Voss tool")
    assert (heard.outcome, heard.dice) == ("success", [])
    assert ("2 companions" in heard.text, "stands" in heard.text) == (True, True)
    assert game_of(party) == before


@pytest.mark.parametrize("steps", [1, DEEPEST_UNDO])
def test_it_is_read_with_the_counters_that_it_had(party, steps):
    play(party, "zed: /rules on wounds")
    assert "Wounds 1" in party.say("ann", "/risk cut the chain", dice=[1, 1, 1, 1, 1, 5]).text
    play(party, *["zed: /fix clock +1"] * steps)
    assert play(party, "zed: /amend Nadia tool").outcome == "success"


def test_beyond_undo_a_risk_that_would_now_have_other_dice_is_not_amended(make_table):
    table = make_table("house_rules.hard.modifiers = [{ dice = -1 }]")
    table.begin(ann="fast Nadia")
    table.say("ann", "/risk cut the chain", dice=[1, 1, 1, 5])
    play(table, "zed: /rules on hard", *["zed: /fix clock +1"] * DEEPEST_UNDO)
    assert "changed too much" in refused(table, "zed: /amend Nadia tool")


def test_its_cost_changes_and_undo_brings_the_old_reading_back(party):
    party.say("ann", "/risk supplies 2: cut the chain", dice=[*FIVE, 1, 1])
    play(party, "zed: /tick", "zed: /amend Nadia tool")
    assert party.campaign.supplies == 2
    assert (book(party).count("cut the chain"), "makes it" in book(party)) == (1, True)
    play(party, "zed: /amend supplies 3")
    assert party.campaign.supplies == 0
    play(party, "zed: /undo 2")
    assert (party.campaign.supplies, party.campaign.day) == (0, 2)
    assert ("Nadia Voss fails" in book(party), "makes it" in book(party)) == (True, False)


def test_forum_gear_is_paid_for_and_kept(forum):
    play(forum, "ann: /risk run", "bob: /risk lift", "zed: /amend Nadia gun")
    assert (forum.campaign.supplies, forum.state["survivors"]["Nadia Voss"]["gear"]) == (2, ["gun"])


def test_a_reply_to_a_roll_says_whose_risk_is_meant(party):
    roll = party.say("ann", "/risk cut the chain", dice=FIVE)
    play(party, "bob: /risk lift")
    assert "cut the chain" in party.say("zed", "/amend tool", reply_to=roll).text
    assert "/amend Rex gun" in party.say("zed", "/amend Rex").choices()
    assert "no risk" in refused(party, "zed: /amend June gun")


def test_dice_go_to_another_survivor_only_of_the_same_player(forum):
    play(forum, "ann: /risk run", "ann: /join fast Dot", "ann: /risk climb")
    assert "/amend Rex alone" in refused(forum, "zed: /amend as Rex, alone")
    assert "Nadia Voss fails" in play(forum, "zed: /amend as Nadia").text


def test_several_steps_are_undone_as_if_one_by_one_and_a_secret_stays(party):
    play(party, "zed: /tick", "ann: /risk run", "zed: /amend gun")
    play(party, "zed: /infect Rex", room="dm")
    heard = play(party, "zed: /tick", "zed: /undo 4 steps")
    assert (heard.text.count("Undone"), party.campaign.day) == (4, 1)
    assert party.state["survivors"]["Rex"]["infected"]
    assert "fails" not in answered(party, "cat: /recap")
    assert "infected" in play(party, "zed: /undo", room="dm").to("zed")
    assert party.campaign.day == 1


@pytest.mark.parametrize("number", ["0", "-1", "21", "1.5"])
def test_more_steps_than_there_are_undoes_none(party, number):
    assert "1 to 5" in refused(party, f"zed: /undo {number}")


def test_a_reply_to_an_older_roll_amends_no_other(party):
    said, older = write(party, "ann", "/risk cut the chain")
    newer = party.say("ann", "/risk climb", dice=FIVE)
    for heard in (
        party.say("zed", "/amend tool", reply_to=older),
        write(party, "zed", "/amend tool", to=said)[1],
    ):
        assert (heard.ok, "climb" in heard.text) == (False, True)
    assert party.press("zed", "/amend Nadia Voss tool").outcome == "success"
    assert party.say("zed", "/amend plain", reply_to=newer).outcome == "failure"


def test_a_reply_to_one_of_two_rolls_made_with_buttons_asks_first(party):
    def tap():
        party.say("ann", "/risk")
        return party.press("ann", "/risk plain", dice=FIVE)

    first = tap()
    play(party, "zed: /tick")
    assert party.say("zed", "/amend tool", reply_to=first).ok
    tap()
    assert party.say("zed", "/amend tool", reply_to=first).choices() == ["/amend Nadia Voss tool"]


@pytest.mark.parametrize("since", [[], ["zed: /tick"]])
def test_the_zm_is_reminded_of_a_secret_that_followed_the_old_outcome(party, since):
    party.say("bob", "/risk lift", dice=FIVE)
    play(party, "zed: /infect Rex", "zed: /infect June", room="dm")
    heard = play(party, *since, "zed: /amend Rex melee")
    assert "stands: Rex is secretly infected" in heard.to("zed")
    assert ("June" in heard.to("zed"), "infected" in heard.text) == (False, False)


def test_the_dead_get_no_gear_tip_and_a_recap_has_no_bookkeeping(forum):
    play(forum, "ann: /risk gun: run", "zed: /kill Nadia")
    assert "keeps this gear" not in play(forum, "zed: /amend Nadia melee").text
    recap = answered(forum, "bob: /recap")
    assert ("Amended" in recap, "keeps this gear" in recap) == (False, False)
