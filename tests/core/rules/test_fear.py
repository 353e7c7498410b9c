from tests.support.lines import MISSES, answered, play, refused


def fears(table):
    return [survivor.fear for survivor in table.campaign.survivors]


def test_a_die_above_the_fear_raises_it_by_one_up_to_six(party):
    play(party, "zed: /fix fear Rex 3", "zed: /fix fear June 6")
    party.say("zed", "/fear all", dice=[6, 3, 6])
    assert fears(party) == [2, 3, 6]


def test_the_dice_go_in_joining_order_and_one_to_a_survivor(party):
    heard = party.say("zed", "/fear June, Nadia and June: a scream", dice=[6, 1, 6])
    assert (heard.dice, fears(party)) == ([6, 1], [2, 1, 1])
    assert "a scream" in heard.text


def test_a_player_checks_only_their_own(party):
    refused(party, "ann: /fear Rex")
    refused(party, "ann: /fear all")
    assert party.say("ann", "/fear Nadia", dice=[2]).dice == [2]


def test_a_bare_fear_lists_the_six_causes(party):
    assert answered(party, "zed: /fear").count("\n• ") == 6


def test_a_death_calls_for_checks_by_the_group_and_none_is_automatic(party):
    play(party, "cat: /split")
    heard = play(party, "zed: /kill Rex")
    assert ("/fear Nadia Voss" in heard.choices(), heard.dice) == (True, [])


def test_a_breach_calls_for_checks_by_those_inside(party):
    party.shelter(security=1)
    assert "/fear all" in party.wait("10m").choices()


def test_a_fear_only_success_calls_for_checks_by_those_left_behind(party):
    assert "/fear Rex, June" in party.say("ann", "/risk run", dice=[6, *MISSES]).choices()
