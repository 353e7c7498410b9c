import pytest

from tests.support.lines import MISSES, answered, play, pool, refused
from tests.support.story import story


def rise(table, kind="strong"):
    """Rex comes back as a Zombie of that type, and the clock is at 3."""
    play(table, f"zed: /fix type Rex {kind}", "zed: /fix clock 3", "zed: /kill Rex", "bob: /rise")


def is_inside(table):
    return table.state["survivors"]["Rex"]["inside"]


def test_only_a_players_own_dead_rise_and_the_latest_by_default(party):
    refused(party, "bob: /rise")
    play(party, "zed: /kill Rex", "bob: /join fast Dot", "zed: /kill Dot")
    refused(party, "ann: /rise Rex")
    play(party, "bob: /rise")
    assert (party.survivor("Rex").status, party.survivor("Dot").status) == ("dead", "zombie")


def test_a_zombie_that_is_killed_is_destroyed_for_good(party):
    rise(party)
    play(party, "zed: /kill Rex")
    assert "for good" in refused(party, "bob: /rise")


def test_a_zombie_is_inside_if_it_died_in_the_sanctuary_and_clear_drives_it_out(party):
    party.shelter(security=4)
    rise(party)
    assert (is_inside(party), pool(party, "ann: /risk run")) == (True, 5)
    play(party, "zed: /clear")
    assert (is_inside(party), pool(party, "ann: /risk run"), party.campaign.clock) == (False, 0, 3)


def test_a_zombie_is_outside_if_that_sanctuary_no_longer_stands(party):
    party.shelter(security=4)
    play(party, "zed: /kill Rex", "ann: /abandon")
    party.shelter(security=4)
    play(party, "bob: /rise")
    assert not is_inside(party)


def test_a_zombies_risk_is_four_dice_with_no_fear_and_no_modifier_but_as(party):
    rise(party)
    assert party.say("bob", "/risk tear", dice=[6, 1, 1, 1]).outcome == "success"
    heard = party.say("zed", "/risk as Rex gun supplies 2 with June", dice=[5] * 9)
    assert (heard.outcome, len(heard.dice), party.campaign.supplies) == ("failure", 4, 3)


def test_a_bite_lapses_once_its_victim_is_behind_walls(party):
    rise(party)
    play(party, "bob: /bite Nadia")
    party.shelter(security=4)
    assert party.say("ann", "/risk rest").outcome == "no-roll"


def test_zombies_are_nobodys_companions(party):
    rise(party)
    assert pool(party, "ann: /risk run") == 5
    refused(party, "ann: /risk with Rex")


def test_while_the_rule_is_off_zombies_cannot_act(party):
    rise(party)
    play(party, "bob: /bite Nadia", "zed: /rules off survivor-zombies")
    refused(party, "bob: /risk tear")
    for line in ("bob: /power", "bob: /bite June", "ann: /risk vs Rex"):
        assert "/rules on survivor-zombies" in refused(party, line)
    assert pool(party, "ann: /risk alone") == 4


def test_power_and_bite_are_the_active_zombies(party):
    rise(party)
    play(party, "bob: /join fast Dot")
    refused(party, "bob: /power")
    refused(party, "bob: /bite June")
    play(party, "bob: /as Rex", "bob: /power", "bob: /bite June")


def test_a_power_costs_a_rank_and_is_refused_at_0(party):
    rise(party, "clever")
    play(party, *["bob: /power"] * 3)
    assert "at 0" in refused(party, "bob: /power")


@pytest.mark.parametrize("clock", [0, 3])
def test_a_power_is_free_while_total_fear_exceeds_the_number_of_the_living(party, clock):
    rise(party)
    play(party, f"zed: /fix clock {clock}", "zed: /fix fear June 2", "bob: /power")
    assert party.campaign.clock == clock


def test_a_power_already_waiting_cannot_be_bought_again(party):
    rise(party)
    play(party, "bob: /power")
    assert "waiting" in refused(party, "bob: /power")


@pytest.mark.parametrize(("line", "dice"), [("bob: /risk tear", 4), ("ann: /risk vs Rex alone", 8)])
def test_the_strong_zombie_has_four_more_dice_on_its_next_risk_or_duel(party, line, dice):
    rise(party)
    play(party, "bob: /power")
    assert [pool(party, line), pool(party, line)] == [dice + 4, dice]


def test_the_sneaky_zombie_gets_inside_a_sanctuary_once(party):
    rise(party, "sneaky")
    refused(party, "bob: /power")
    party.shelter(security=4)
    assert "Rex slips" in play(party, "bob: /power").text
    refused(party, "bob: /power")
    assert is_inside(party)


def test_by_direct_message_the_rooms_never_hear_who_got_in(party):
    rise(party, "sneaky")
    party.shelter(security=4)
    play(party, "ann: /say Quiet.")
    told = play(party, "bob: /power", room="dm").text
    assert ("must roll" in told, "Clock 2" in told) == (True, True)
    assert "inside" not in answered(party, "ann: /sheet Rex")
    for text in (told, answered(party, "ann: /recap"), play(party, "zed: /undo").text):
        assert "Rex" not in text


@pytest.mark.parametrize(("face", "left"), [(2, 1), (5, 0)])
def test_the_clever_zombie_ruins_a_dies_worth_of_supplies(party, face, left):
    rise(party, "clever")
    party.say("bob", "/power", dice=[face])
    assert party.campaign.supplies == left


@pytest.mark.parametrize(
    ("gear", "outcome"), [("gun", "tie"), ("melee", "tie"), ("tool", "success")]
)
def test_the_dangerous_zombie_cancels_weapons_in_its_next_duel(party, gear, outcome):
    rise(party, "dangerous")
    play(party, "bob: /power", "bob: /risk tear")
    duels = [party.say("ann", f"/risk vs Rex {gear}", dice=[1, 5, *MISSES]) for _ in range(2)]
    assert [duel.outcome for duel in duels] == [outcome, "success"]


def test_nobody_pays_for_a_weapon_that_gives_nothing(forum):
    play(forum, "zed: /rules on survivor-zombies")
    rise(forum, "dangerous")
    play(forum, "bob: /power", "ann: /risk vs Rex gun")
    assert forum.campaign.supplies == 3


def test_the_helpless_zombies_victim_loses_two_dice_ordinary_ones_first(party):
    rise(party, "helpless")
    play(party, "bob: /power", "zed: /fix fear Nadia 2")
    heard = party.say("ann", "/risk vs Rex alone", dice=[6, 6, *MISSES])
    assert (heard.outcome, len(heard.dice)) == ("fear", 6)


def test_the_fast_zombie_has_no_power(party):
    rise(party, "fast")
    assert "no power" in refused(party, "bob: /power")


@pytest.mark.parametrize(
    ("own", "theirs", "outcome", "narrator"),
    [
        ([1, 6, 6, 1], [6, 5, 5, 5], "success", "ann"),
        ([6, 6, 1, 1], [6, 1, 1, 1], "fear", "ann"),
        ([6, 1, 1, 1], [6, 1, 1, 1], "tie", "ann"),
        ([1, 1, 1, 1], [1, 1, 1, 1], "tie", "ann"),
        ([1, 6, 1, 1], [6, 6, 1, 1], "failure", "bob"),
    ],
)
def test_more_hits_win_a_duel_and_a_tie_infects_openly(party, own, theirs, outcome, narrator):
    rise(party)
    heard = party.say("ann", "/risk vs Rex alone", dice=own + theirs)
    assert (heard.outcome, f"{narrator} narrates" in heard.text) == (outcome, True)
    assert ("infected" in answered(party, "cat: /sheet Nadia")) == (outcome == "tie")


def test_without_infection_a_tie_infects_nobody(party):
    rise(party)
    play(party, "zed: /rules off infection", "ann: /risk vs Rex", "zed: /rules on infection")
    assert not party.state["survivors"]["Nadia Voss"]["infected"]


def test_only_zombies_are_duelled(party):
    assert "not a Zombie" in refused(party, "ann: /risk vs Rex")


def test_a_duel_is_rolled_even_inside(party):
    rise(party)
    party.shelter(security=4)
    assert pool(party, "ann: /risk vs Rex alone") == 8


def test_a_bite_makes_the_next_risk_a_duel_and_cannot_reach_inside(party):
    rise(party)
    party.shelter(security=4)
    assert "inside" in refused(party, "bob: /bite Nadia")
    play(party, "ann: /split", "bob: /bite Nadia")
    assert [pool(party, "ann: /risk run") for _ in range(2)] == [8, 4]


def test_a_later_bite_replaces_an_earlier_one(party):
    rise(party)
    play(party, "bob: /bite Nadia", "bob: /bite June")
    assert pool(party, "ann: /risk alone") == 4
    play(party, "zed: /kill Nadia", "ann: /rise", "ann: /bite June")
    assert "Nadia" in play(party, "cat: /risk alone").text


def test_an_empty_pool_rolls_and_spends_nothing_but_uses_up_the_bite_and_the_power(party):
    rise(party, "helpless")
    play(party, "bob: /power", "bob: /bite Nadia")
    heard = play(party, "ann: /risk off-type alone supplies 2")
    assert (heard.outcome, heard.dice, party.campaign.supplies) == ("no-dice", [], 3)
    assert [pool(party, "ann: /risk alone"), pool(party, "ann: /risk alone vs Rex")] == [4, 8]


def test_an_amended_duel_keeps_the_zombies_faces_and_settles_the_tie_anew(party):
    rise(party)
    assert party.say("ann", "/risk vs Rex alone", dice=[1, 6, 4, 1, 6, 1, 1, 1]).outcome == "tie"
    heard = play(party, "zed: /amend vs Rex alone gun")
    assert (heard.outcome, heard.dice) == ("success", [])
    assert not party.state["survivors"]["Nadia Voss"]["infected"]


def test_a_zombie_that_wins_a_duel_narrates_and_the_story_keeps_it(party):
    rise(party, "fast")
    party.say("ann", "/risk vs Rex: shove him", dice=[1] * 5 + [6] * 9)
    assert party.state["awaited"] == ["bob"]
    party.say("bob", "Teeth, at last.")
    assert "**Rex:** Teeth, at last." in story(party, "md")
