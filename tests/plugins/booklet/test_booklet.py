import pytest

from tests.support.lines import play, pool


@pytest.fixture
def ward(party):
    play(party, "dan: /join helpless Theo")
    return party


def test_the_booklet_brings_both_add_ons(table):
    play(table, "zed: /new booklet")
    assert table.state["rules"] == ["booklet", "infection", "survivor-zombies"]


def test_the_helpless_do_not_roll_for_the_first_supplies(table):
    play(table, "zed: /new", "ann: /join fast Nadia", "bob: /join helpless Theo")
    assert pool(table, "zed: /begin") == 4


def test_everyone_present_in_the_group_is_a_companion_unless_alone_or_with(ward):
    sizes = [pool(ward, f"ann: /risk {words}") for words in ("run", "alone", "with Rex Theo")]
    assert sizes == [7, 4, 6]


def test_the_helpless_never_roll_whatever_is_added(ward):
    heard = play(ward, "dan: /risk with Rex, gun, supplies 2")
    assert (heard.outcome, ward.campaign.supplies) == ("no-dice", 3)


def test_protecting_the_helpless_is_two_dice_once_on_top_of_their_companion_die(ward):
    play(ward, "zed: /npc helpless Vera")
    assert pool(ward, "ann: /risk with Theo protect Theo protect Vera") == 7
    assert pool(ward, "ann: /risk off-type alone protect Theo") == 2


def test_protecting_anyone_else_gives_nothing_and_reading_goes_on(ward):
    assert pool(ward, "ann: /risk protect Rex alone") == 4
    for absence in ("dan: /away", "dan: /back", "dan: /split"):
        play(ward, absence)
        assert pool(ward, "ann: /risk protect Theo alone") == (6 if "back" in absence else 4)


def test_gear_is_free(party):
    play(party, "zed: /fix supplies 0")
    assert pool(party, "ann: /risk gun") == 6


def test_anyone_may_call_on_any_truth(party):
    play(party, "zed: /set diary_words 0", "ann: /diary truth: They cannot climb")
    assert pool(party, "bob: /risk alone truth 1") == 5


def test_a_survivor_holds_one_credit_given_at_each_begin_and_on_joining_in_a_session(ward):
    play(ward, "zed: /set diary_words 0", "ann: /diary Spent.", "zed: /end", "eve: /join fast Dot")
    assert [each.credits for each in ward.campaign.survivors] == [0, 1, 1, 1, 0]
    play(ward, "zed: /begin")
    assert [each.credits for each in ward.campaign.survivors] == [1, 1, 1, 1, 1]


def test_a_breach_earns_no_credit(party):
    party.shelter(security=1)
    play(party, "zed: /set diary_words 0", "ann: /diary Spent.", "zed: /tick", "zed: /clear")
    assert party.survivor("Nadia").credits == 0
