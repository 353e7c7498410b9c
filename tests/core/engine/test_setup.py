import pytest

from sd_core.api import Variant
from tests.support.lines import answered, game_of, play, refused


def test_new_is_refused_while_a_campaign_is_unfinished(party):
    assert "/finish" in refused(party, "ann: /new")


def test_new_is_refused_by_direct_message_if_solo_games_are_off(make_table):
    assert "group" in make_table("games.solo = false").say("dan", "/new", room="dm").to("dan")


def test_a_room_keeps_its_rules_for_its_next_campaign_unless_a_ruleset_is_named(table):
    play(table, "zed: /new forum", "zed: /rules on infection", "zed: /finish", "ann: /new Winter")
    assert (table.state["rules"], table.campaign.title) == (["forum", "infection"], "Winter")
    play(table, "ann: /finish", "ann: /new Forum: Spring")
    assert (table.state["rules"], table.campaign.title) == (["forum"], "Spring")


def test_the_configuration_gives_the_default_rules_and_says_who_may_start(make_table):
    table = make_table('[games]\ndefault_rules = ["infection", "forum"]\nwho_may_start = "admins"')
    table.admins.add("zed")
    assert "admin" in refused(table, "ann: /new")
    play(table, "zed: /new")
    assert table.state["rules"] == ["forum", "infection"]


def test_the_list_of_rules_works_before_new(table):
    listed = answered(table, "ann: /rules")
    assert ("✓ booklet: " in listed, "○ forum: " in listed) == (True, True)


def test_exactly_one_base_ruleset_is_on(party):
    assert "/rules on forum" in refused(party, "zed: /rules off booklet")
    play(party, "zed: /rules on forum")
    assert party.state["rules"] == ["forum", "infection", "survivor-zombies"]


def test_a_switch_says_what_changes_and_loses_nothing(party):
    play(party, "zed: /infect June", "zed: /kill Rex", "bob: /rise", "bob: /power")
    before = game_of(party)
    told = play(party, "zed: /rules on forum").text
    assert ("clock_every is now 7d" in told, "/yes" in told) == (True, True)
    add_ons = ("infection", "survivor-zombies")
    play(party, *(f"zed: /rules {switch} {rule}" for switch in ("off", "on") for rule in add_ons))
    play(party, "zed: /rules on booklet")
    assert game_of(party) == before


def test_rooms_do_not_affect_each_other(party):
    play(party, "zed: /new", "zed: /rules off infection", "zed: /set erosion 3", room="attic")
    assert "erosion 0" in play(party, "zed: /infect Rex", "zed: /set").text


def test_an_unknown_rule_or_setting_suggests_the_nearest(party):
    assert "/rules off infection" in refused(party, "zed: /rules off infektion")
    assert "/set erosion" in refused(party, "zed: /set erosoin 2")


def test_a_conflict_or_a_missing_requirement_names_both_rules(make_table):
    immune = Variant(name="immune", about="", conflicts=["infection"])
    table = make_table(rules=[immune, Variant(name="serum", about="", requires=["infection"])])
    play(table, "zed: /new", "zed: /rules on serum")
    assert "immune and infection" in refused(table, "zed: /rules on immune")
    assert "serum needs infection" in refused(table, "zed: /rules off infection")


def test_help_and_choices_show_only_what_is_on(party):
    def shown():
        return answered(party, "zed: /help all") + " ".join(party.say("zed", "/panel").choices())

    assert ("/infect" in shown(), "/yes" in shown()) == (True, False)
    play(party, "zed: /rules off infection", "zed: /rules on forum")
    assert ("/infect" in shown(), "/yes" in shown()) == (False, True)


def test_later_wins_the_base_then_house_rules_then_set(party):
    paces = []
    for line in ("rules on one-shot", "rules on forum", "set clock_every 2h", "rules off one-shot"):
        play(party, f"zed: /{line}")
        paces.append(party.campaign.countdown.every)
    play(party, "zed: /set clock_every default")
    assert [*paces, party.campaign.countdown.every] == [300, 300, 7200, 7200, 7 * 86_400]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("clock_every 29s", "from 30s"),
        ("shelter_target 7", "2 to 6"),
        ("survivors_each off", "1 to 50"),
        ("relay maybe", "on or off"),
        ("gear_lasts off", "/rules on forum"),
    ],
)
def test_a_refused_setting_names_its_range_or_its_rule(party, words, named):
    assert named in refused(party, f"zed: /set {words}")
