from tests.support.lines import answered, play, pool, refused


def test_a_bare_split_takes_the_active_survivor_away(party):
    play(party, "ann: /split")
    assert (pool(party, "ann: /risk run"), pool(party, "bob: /risk run")) == (4, 5)


def test_a_player_splits_a_group_only_if_one_of_it_is_theirs(party):
    refused(party, "ann: /split Rex and June")
    play(party, "ann: /split Nadia and Rex", "zed: /split June")
    assert (pool(party, "ann: /risk run"), pool(party, "cat: /risk run")) == (5, 4)


def test_the_dead_do_not_split_off(party):
    play(party, "zed: /kill Rex")
    assert "dead" in refused(party, "zed: /split Rex")


def test_only_the_main_group_is_inside(party):
    party.shelter(security=4)
    play(party, "ann: /split")
    assert [each["inside"] for each in party.state["survivors"].values()] == [False, True, True]


def test_a_bare_regroup_brings_back_the_players_group_and_for_the_zm_everyone(party):
    play(party, "ann: /split Nadia, Rex", "cat: /split", "ann: /regroup")
    assert [survivor.group for survivor in party.campaign.survivors] == [0, 0, 2]
    play(party, "ann: /split", "zed: /regroup")
    assert [survivor.group for survivor in party.campaign.survivors] == [0, 0, 0]


def test_a_player_regroups_only_those_in_a_group_with_them(party):
    play(party, "ann: /split Nadia, Rex")
    refused(party, "cat: /regroup Rex")
    play(party, "ann: /regroup Rex")
    assert pool(party, "cat: /risk run") == 5


def test_a_group_that_is_already_apart_stays_as_it_is(party):
    play(party, "ann: /split")
    assert "Already" in answered(party, "ann: /split")
