"""The odds that the bot shows, against icepool's and against the published ones."""

from fractions import Fraction
from itertools import product

import pytest
from icepool import d6
from icepool import map as combine

from sd_core.api import Gear, Outcome, Pool
from tests.support.lines import answered, play

HOUSE_RULE = """
[house_rules.armoury.gear.shotgun]
hits_on = 3
dice = 1
supplies = 1

[house_rules.armoury.types.medic]
dice = 2
"""


def hits(dice, hits_on=6):
    return dice @ (d6 >= hits_on)


def shown(chance):
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def four_dice(*, hits_on=6, fear=1):
    return Pool(fear=fear, gear=[Gear("any", hits_on)], parts=[(4, "")])


def assert_risk_odds(table, line, *, dice, fear, hits_on):
    any_hit = hits(dice, hits_on).probability(">", 0)
    only_fear = any_hit - hits(max(dice - fear, 0), hits_on).probability(">", 0)
    expected = f"{shown(any_hit)} on {dice} dice, of which {shown(only_fear)} is through Fear"
    assert expected in answered(table, line)


@pytest.mark.parametrize(("hits_on", "chance"), [(6, "671/1296"), (5, "65/81"), (4, "15/16")])
def test_four_dice_hit_as_often_as_published(hits_on, chance):
    assert 1 - four_dice(hits_on=hits_on).chance(Outcome.FAILURE) == Fraction(chance)


@pytest.mark.parametrize(("fear", "ways"), [(1, 125), (2, 275), (3, 455)])
def test_the_fear_outcome_is_as_common_as_published_and_as_rolled(fear, ways):
    pool = four_dice(fear=fear)
    rolled = [pool.read(faces, ()) for faces in product(range(1, 7), repeat=4)]
    assert rolled.count(Outcome.FEAR) == ways == pool.chance(Outcome.FEAR) * 1296


@pytest.mark.long
@pytest.mark.parametrize("fear", range(1, 7))
def test_the_odds_of_a_risk_match_icepool(party, fear):
    play(party, f"zed: /fix fear Nadia {fear}")
    sizes = {"off-type": 2, "alone": 4, "with Rex": 5, "plain": 6, "supplies 1": 7}
    for (words, dice), (gear, hits_on) in product(sizes.items(), [("", 6), ("tool", 5), ("+2", 4)]):
        assert_risk_odds(party, f"ann: /odds {words} {gear}", dice=dice, fear=fear, hits_on=hits_on)


def test_the_odds_follow_house_rules(make_table):
    table = make_table(HOUSE_RULE)
    table.begin("armoury", ann="medic Edie", supplies=1)
    assert_risk_odds(table, "ann: /odds", dice=2, fear=1, hits_on=6)
    assert_risk_odds(table, "ann: /odds shotgun", dice=3, fear=1, hits_on=3)


def test_a_near_certainty_is_not_shown_as_a_certainty(party):
    assert ">99%" in answered(party, "ann: /odds gun supplies 3")


@pytest.mark.parametrize(
    ("rules", "target", "published"),
    [
        ([], 6, [13.2, 13.5, 12.5, 11.3, 10.2, 9.1]),
        (["barricades"], 5, [40.7, 53.2, 60.7, 66.1, 70.3, 73.7]),
    ],
)
def test_the_odds_of_a_sanctuary_are_as_published(table, rules, target, published):
    table.begin(*rules, ann="fast Nadia")
    for heads, percentage in enumerate(published, 1):
        chance = hits(4 * heads, target).probability(">", heads)
        assert round(float(chance) * 100, 1) == percentage
        assert f" {shown(chance)}" in answered(table, "ann: /odds shelter")
        play(table, f"zed: /npc fast Extra{heads}")


def test_a_helpless_head_worsens_the_odds_of_a_sanctuary(party):
    play(party, "zed: /npc helpless Theo")
    chance = hits(12).probability(">", 4)
    assert f" {shown(chance)}" in answered(party, "ann: /odds shelter")


def test_four_survivors_and_one_helpless_have_the_odds_that_the_manual_quotes(party):
    play(party, "zed: /npc fast Tom", "zed: /npc helpless Theo")
    assert shown(hits(16).probability(">", 5)) == "4%"
    assert " 4%" in answered(party, "ann: /odds shelter")


def duel(*, dice=4, fear=1, hits_on=6, against=4):
    def outcome(ordinary, afraid, theirs):
        if ordinary + afraid <= theirs:
            return "tie" if ordinary + afraid == theirs else "loss"
        return "clean" if ordinary > theirs else "fear"

    die = combine(outcome, hits(dice - fear, hits_on), hits(fear, hits_on), hits(against))
    clean, afraid, tie, loss = map(die.probability, ("clean", "fear", "tie", "loss"))
    return clean + afraid, afraid, tie, loss


def test_a_duel_of_four_dice_each_is_as_even_as_published():
    win, _, tie, loss = duel()
    assert [round(float(each) * 100, 1) for each in (win, tie, loss)] == [30.2, 39.5, 30.2]


@pytest.mark.parametrize(
    ("zombie", "words", "terms"),
    [
        ("fast", "alone", {}),
        ("fast", "gun supplies 2", {"dice": 7, "hits_on": 4}),
        ("strong", "alone", {"against": 8}),
        ("helpless", "alone", {"dice": 2}),
        ("dangerous", "alone gun tool", {"hits_on": 5}),
    ],
)
def test_the_odds_of_a_duel_match_icepool(party, zombie, words, terms):
    play(party, f"zed: /fix type Rex {zombie}", "zed: /kill Rex", "bob: /rise")
    party.say("bob", "/power")
    win, afraid, tie, loss = map(shown, duel(**terms))
    text = answered(party, f"ann: /odds vs Rex {words}")
    assert f"{win} to win" in text
    assert f"{afraid} is through Fear. Tie {tie}, loss {loss}." in text
