import pytest

from tests.support.lines import answered, play, pool, refused


@pytest.fixture
def setup(table):
    play(table, "zed: /new")
    return table


def cast(table):
    return [(survivor.name, survivor.type) for survivor in table.campaign.survivors]


def test_a_game_starts_at_day_1_and_clock_1_with_no_supplies_and_fear_1(setup):
    play(setup, "ann: /join fast Nadia")
    campaign = setup.campaign
    assert (campaign.day, campaign.clock, campaign.supplies) == (1, 1, 0)
    assert setup.survivor("Nadia").fear == 1


def test_the_type_comes_first_or_last_and_smart_is_clever(setup):
    play(setup, "ann: /join smart June", "bob: /join Rex Calloway strong")
    assert cast(setup) == [("June", "clever"), ("Rex Calloway", "strong")]


def test_without_a_name_the_display_name_is_used_and_numbered_if_taken(setup):
    play(setup, "bob: /join strong Ann", "ann: /join fast")
    assert cast(setup)[1] == ("ann 2", "fast")


def test_a_name_is_used_once_a_campaign_whatever_its_case_or_accents(setup):
    play(setup, "ann: /join fast Zoë", "ann: /retire")
    assert "Zoë" in refused(setup, "bob: /join strong ZOE")


def test_a_bare_join_offers_every_type(setup):
    assert len(setup.say("ann", "/join").choices()) == 6
    assert cast(setup) == []


def test_a_player_has_only_so_many_living_survivors(party):
    assert "Nadia Voss" in refused(party, "ann: /join sneaky Jude")
    play(party, "zed: /set survivors_each 2", "ann: /join sneaky Jude")


def test_npcs_and_zombies_do_not_count_toward_survivors_each(party):
    play(party, "zed: /npc fast Tom", "zed: /join fast Dot")
    play(party, "zed: /kill Rex", "bob: /rise", "bob: /join sneaky Jude")
    assert [party.survivor(name).player for name in ("Tom", "Dot", "Jude")] == [None, 1, 3]


def test_npcs_count_roll_and_fear_like_anyone_else(party):
    play(party, "zed: /npc fast Tom")
    assert pool(party, "ann: /risk run") == pool(party, "zed: /risk run") == 7
    assert pool(party, "zed: /fear all") == 4


def test_only_the_zm_makes_npcs(party):
    assert "zed" in refused(party, "ann: /npc fast Tom")


def test_a_later_survivor_rolls_nothing_and_starts_in_the_main_group(party):
    party.shelter(security=4)
    assert pool(party, "dan: /join sneaky Jude") == 0
    assert party.state["survivors"]["Jude"]["inside"]


def test_a_sheet_comes_in_any_order_and_its_fear_is_ignored(setup):
    play(setup, "ann: /join\nFear: 4\nJournal: One.\n\nTwo.\nArchetype: Fast Survivor\nName: Nadia")
    nadia = setup.survivor("Nadia")
    assert (nadia.type, nadia.fear, nadia.entries) == ("fast", 1, 0)
    assert "Journal: One.\n\nTwo.\nFear: 1" in answered(setup, "ann: /sheet")


def test_what_sheet_prints_can_be_joined_with(party):
    printed = answered(party, "ann: /sheet")
    play(party, "zed: /new forum", f"ann: /join {printed}", room="attic")
    assert cast(party) == [("Nadia Voss", "fast")]


def test_two_sheets_join_both_or_neither_and_the_last_is_active(setup):
    sheets = "ann: /join Name: Nadia\nArchetype: fast\nName: Vera\nArchetype: clever"
    refused(setup, sheets)
    play(setup, "zed: /set survivors_each 2", sheets)
    assert "Name: Vera" in answered(setup, "ann: /sheet")


@pytest.mark.parametrize(
    ("sheet", "line"),
    [
        ("Name: Nadia\nArchetype: quick", 2),
        ("Name: Nadia\nthirty-one years old\nArchetype: fast", 2),
        ("Archetype: fast\nFear: 1\nName:", 3),
        ("Name: [b][/b]\nArchetype: fast", 1),
        ("Name: Nadia\nArchetype: fast\nName: Vera", 3),
    ],
)
def test_a_sheet_that_cannot_be_read_says_which_line_and_makes_nobody(setup, sheet, line):
    assert f"line {line}" in refused(setup, f"ann: /join {sheet}")


def test_a_name_has_sixty_characters_at_most(setup):
    assert "60" in refused(setup, f"ann: /join fast {'N' * 61}")
    play(setup, f"ann: /join fast {'N' * 60}")


def test_fifty_survivors_at_most_are_in_play(party):
    play(party, "zed: /kill Rex", *(f"zed: /npc fast Extra{number}" for number in range(48)))
    assert "50" in refused(party, "dan: /join fast Dot")
    assert "50" in refused(party, "bob: /rise")
    play(party, "zed: /retire Extra1", "dan: /join fast Dot")
