import pytest

from tests.support.lines import answered, game_of, play, refused


def is_infected(table, name):
    return table.state["survivors"][name]["infected"]


def test_undo_goes_twenty_steps_deep_across_a_restart(party):
    play(party, *["zed: /fix supplies +1"] * 21)
    party.restart()
    play(party, *["zed: /undo"] * 20)
    refused(party, "zed: /undo")
    assert party.campaign.supplies == 4


def test_each_of_the_twenty_steps_is_undone_in_turn_however_long_the_game(party):
    play(party, *(f"zed: /fix supplies {number}" for number in range(10, 60)))
    for supplies in range(58, 38, -1):
        play(party, "zed: /undo")
        assert party.campaign.supplies == supplies
    refused(party, "zed: /undo")


@pytest.mark.long
def test_secret_steps_and_risks_with_no_roll_do_not_use_up_the_depth(party):
    for number in range(10, 35):
        play(party, f"zed: /fix supplies {number}", *["ann: /risk off-type alone"] * 2)
        play(party, "zed: /infect Rex", "zed: /cure Rex", room="dm")
    play(party, *["zed: /undo"] * 20)
    refused(party, "zed: /undo")
    assert party.campaign.supplies == 14


def test_undo_in_private_never_jumps_over_a_forgotten_step_to_an_older_secret(party):
    play(party, "zed: /infect Rex", room="dm")
    play(party, *["zed: /fix supplies +1"] * 21)
    play(party, *["zed: /undo"] * 20, room="dm")
    assert party.say("zed", "/undo", room="dm").ok is False
    assert party.campaign.supplies == 4
    assert is_infected(party, "Rex")


def test_undo_never_takes_back_new(party):
    play(party, "zed: /finish", "zed: /new")
    refused(party, "zed: /undo")


def test_each_tick_is_a_step_and_the_countdown_is_outside_undo(party):
    party.wait("29m")
    play(party, "zed: /undo")
    assert party.campaign.day == 2
    assert "Day 3" in party.wait("1m").text


def test_a_roll_that_changed_nothing_is_a_step(party):
    play(party, "zed: /kill Rex", "zed: /fear Nadia", "zed: /undo")
    assert party.survivor("Rex").status == "dead"


def test_plain_dice_speech_and_a_risk_with_no_roll_are_not_steps(party):
    play(party, "zed: /kill Rex", "ann: /roll", "ann: /say No!", "zed: /narrate Yes.")
    assert "Rex is dead" in play(party, "ann: /risk off-type alone", "zed: /undo").text
    assert party.survivor("Rex").alive


def test_a_used_button_stays_used(party):
    play(party, "zed: /kill Rex")
    party.press("zed", "/fear all")
    play(party, "zed: /undo")
    assert not party.press("zed", "/fear all").ok


def test_an_undoing_is_announced_to_those_who_saw_the_step(party):
    heard = play(party, "zed: /infect Rex", "zed: /undo", room="dm")
    assert sorted(sent.parcel.to for sent in heard.sent) == ["test:bob", "test:zed"]
    assert "Undone: Supplies" in play(party, "zed: /undo", room="dm").text


def test_in_a_room_undo_and_amend_leave_secret_steps_in_force(party):
    play(party, "ann: /risk supplies 1")
    play(party, "zed: /infect Rex", room="dm")
    for line, supplies in [("/amend supplies 2", 1), ("/amend gun", 3), ("/undo", 1)]:
        play(party, f"zed: {line}")
        assert (party.campaign.supplies, is_infected(party, "Rex")) == (supplies, True)
    play(party, "zed: /undo", "zed: /undo")
    play(party, "zed: /undo", room="dm")
    assert (party.campaign.supplies, is_infected(party, "Rex")) == (3, False)


def test_the_zm_is_told_in_private_of_a_secret_step_that_no_longer_fits(party):
    play(party, "dan: /join fast Dot")
    play(party, "zed: /infect Dot", room="dm")
    heard = play(party, "zed: /undo")
    assert ("no longer fits" in heard.to("zed"), "infected" in heard.text) == (True, False)
    play(party, "dan: /join fast Dot")
    assert not is_infected(party, "Dot")


def test_undoing_a_secret_step_leaves_the_tables_amendments_as_they_were(party):
    party.say("ann", "/risk alone fire the gun", dice=[1, 4, 1, 1])
    play(party, "zed: /infect Rex", "zed: /undo", room="dm")
    assert party.press("zed", "/amend Nadia Voss alone, gun").outcome == "success"
    play(party, "zed: /infect Rex", room="dm")
    play(party, "cat: /risk off-type alone lift")
    play(party, "zed: /undo", room="dm")
    assert "June" in play(party, "zed: /amend alone").text
    assert not is_infected(party, "Rex")


def test_an_amendment_rolls_only_extra_dice_drops_the_last_and_settles_costs_anew(party):
    party.say("ann", "/risk alone supplies 1 climb", dice=[1, 2, 3, 4, 6])
    party.restart()
    heard = party.say("zed", "/amend: alone")
    assert (heard.outcome, heard.dice, party.campaign.supplies) == ("failure", [], 3)
    heard = party.say("zed", "/amend alone supplies 2", dice=[5, 5])
    assert "climb" in heard.text
    assert ("[1] 2 3 4 5 5" in heard.text, heard.dice, party.campaign.supplies) == (True, [5, 5], 1)


def test_a_risk_with_no_roll_can_be_amended(party):
    party.shelter(security=4)
    play(party, "ann: /risk cook")
    assert len(play(party, "zed: /amend anyway").dice) == 6


def test_only_the_latest_step_can_be_amended_and_talk_is_no_step(party):
    play(party, "ann: /risk run", "zed: /narrate Hm.", "zed: /amend gun", "bob: /pause")
    refused(party, "zed: /amend plain")


def test_an_amendment_is_a_step_of_its_own(party):
    play(party, "ann: /risk supplies 1")
    risked = game_of(party)
    play(party, "zed: /amend supplies 3", "zed: /undo")
    assert game_of(party) == risked


def test_an_amendment_that_cannot_be_made_leaves_the_risk_as_it_was(party):
    play(party, "ann: /risk supplies 1")
    for words in ("supplies 4", "truth 1", "quickly"):
        refused(party, f"zed: /amend {words}")
    assert "supplies 1" in answered(party, "zed: /amend")
