import pytest

from tests.support.lines import answered, play, pool, refused


def tally(table):
    return [table.state[key] for key in ("day", "clock", "supplies", "security")]


def test_a_tick_is_a_day_a_rank_a_supply_and_the_erosion(party):
    party.shelter(security=9)
    play(party, "zed: /set erosion 2")
    party.wait("10m")
    assert tally(party) == [2, 2, 2, 7]


def test_nothing_falls_below_0_or_rises_above_999(party):
    play(party, "zed: /fix supplies 0", "zed: /fix clock 999", "zed: /tick")
    assert tally(party) == [2, 999, 0, None]


@pytest.mark.parametrize(("stop", "start"), [("/pause", "/resume"), ("/end", "/begin")])
def test_the_clock_counts_time_in_play_only(party, stop, start):
    party.wait("6m")
    play(party, f"zed: {stop}")
    party.restart(down="1w")
    play(party, f"zed: {start}")
    assert not party.wait("239s").text
    assert "Day 2" in party.wait("1s").text


@pytest.mark.parametrize(("line", "day"), [("/tick", 2), ("/set clock_every 601s", 1)])
def test_a_tick_by_hand_or_a_new_pace_starts_the_countdown_afresh(party, line, day):
    party.wait("9m")
    play(party, f"zed: {line}")
    party.wait("599s")
    assert party.campaign.day == day
    party.wait("2s")
    assert party.campaign.day == day + 1


def test_downtime_counts_for_one_tick_at_most_and_the_countdown_starts_afresh(party):
    party.restart(down="5h 7m")
    party.wait("599s")
    assert party.campaign.day == 2
    party.wait("1s")
    assert party.campaign.day == 3


def test_a_short_restart_keeps_the_countdown(party):
    party.restart(down="4m")
    assert "Day 2" in party.wait("6m").text


def test_after_six_silent_ticks_the_game_pauses_itself_and_says_so(party):
    assert "paused" in party.wait("3h").text
    assert (party.campaign.day, party.campaign.phase) == (7, "paused")


def test_any_word_at_the_table_breaks_the_silence(party):
    party.wait("55m")
    party.say("dan", "still here")
    party.wait("3h")
    assert party.campaign.day == 12


def test_a_clock_equal_to_the_security_holds_and_the_table_is_warned(party):
    party.shelter(security=3)
    assert "will breach" not in party.wait("10m").text
    assert "will breach" in party.wait("10m").text
    assert tally(party) == [3, 3, 1, 3]


def test_the_warning_reckons_with_erosion(party):
    party.shelter(security=4)
    play(party, "zed: /set erosion 1")
    assert "will breach" in party.wait("10m").text


def test_a_breach_loses_the_sanctuary_and_replaces_an_open_attack(party):
    party.shelter(security=2)
    play(party, "ann: /split", "zed: /attack", "zed: /tick")
    assert party.state["attack"] == 1
    play(party, "zed: /tick")
    assert (party.state["attack"], party.state["security"]) == (3, None)


def test_an_attack_is_refused_at_clock_0_and_during_another(party):
    play(party, "zed: /attack")
    assert "/clear" in refused(party, "zed: /attack")
    play(party, "zed: /clear")
    assert "0" in refused(party, "zed: /attack")


def test_with_nobody_present_outside_the_zombies_find_no_way_in(party):
    party.shelter(security=4)
    play(party, "ann: /split", "ann: /away")
    assert "no way in" in answered(party, "zed: /attack")


@pytest.mark.parametrize(("reset", "clock"), [("on", 0), ("off", 5)])
def test_clear_ends_the_attack_and_resets_the_clock(party, reset, clock):
    play(party, f"zed: /set reset_after_attack {reset}", "zed: /fix clock 5")
    play(party, "zed: /attack", "zed: /clear")
    assert (party.campaign.attack, party.campaign.clock) == (None, clock)
    refused(party, "zed: /clear")


@pytest.mark.parametrize(("closer", "clock"), [("/clear", 1), ("/tick", 2)])
def test_a_complication_costs_a_rank_and_makes_those_inside_roll_until_it_closes(
    party, closer, clock
):
    party.shelter(security=4)
    play(party, "zed: /fix clock 2", "zed: /complication a fire")
    assert pool(party, "ann: /risk run") == 6
    play(party, f"zed: {closer}")
    assert (pool(party, "ann: /risk run"), party.campaign.clock) == (0, clock)


def test_a_complication_is_refused_at_clock_0(party):
    play(party, "zed: /twist")
    assert "at 0" in refused(party, "zed: /twist")
