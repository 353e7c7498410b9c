from tests.support.lines import play, pool, refused


def gear(table):
    return table.state["survivors"]["Rex"]["gear"]


def test_new_gear_costs_a_supply_that_is_not_rolled_and_is_kept(forum):
    assert [pool(forum, "bob: /risk gun") for _ in range(2)] == [4, 4]
    assert (forum.campaign.supplies, gear(forum)) == (2, ["gun"])


def test_gear_must_be_named_to_be_used(forum):
    play(forum, "bob: /risk gun")
    assert forum.say("bob", "/risk push", dice=[5] * 4).outcome == "failure"


def test_gear_is_its_makers_own(forum):
    play(forum, "bob: /risk gun", "ann: /risk gun")
    assert forum.campaign.supplies == 1


def test_with_no_supply_to_spare_new_gear_is_refused(forum):
    assert "4 supplies" in refused(forum, "bob: /risk gun supplies 3")


def test_only_the_gear_that_counts_is_paid_for_and_owned_gear_comes_first(forum):
    play(forum, "bob: /risk melee", "bob: /risk tool melee", "bob: /risk tool gun")
    assert (forum.campaign.supplies, gear(forum)) == (1, ["melee", "gun"])


def test_a_risk_with_no_dice_makes_no_gear(forum):
    play(forum, "bob: /risk off-type gun")
    assert (forum.campaign.supplies, gear(forum)) == (3, [])


def test_with_gear_lasts_off_each_use_costs_a_supply(forum):
    play(forum, "zed: /set gear_lasts no", "bob: /risk gun", "bob: /risk gun")
    assert (forum.campaign.supplies, gear(forum)) == (1, [])


def test_the_zm_gives_gear_and_takes_it_away(forum):
    refused(forum, "bob: /fix gear Rex gun")
    refused(forum, "zed: /fix gear Rex tank")
    play(forum, "zed: /fix gear Rex firearm and tool")
    assert gear(forum) == ["tool", "gun"]
    play(forum, "zed: /fix gear Rex none")
    assert gear(forum) == []


def test_an_amendment_settles_the_gear_anew(forum):
    play(forum, "bob: /risk gun", "zed: /amend plain")
    assert (forum.campaign.supplies, gear(forum)) == (3, [])


def test_gear_waits_while_the_forum_rules_are_off(forum):
    play(forum, "bob: /risk gun", "zed: /rules on booklet", "zed: /rules on forum")
    assert gear(forum) == ["gun"]
