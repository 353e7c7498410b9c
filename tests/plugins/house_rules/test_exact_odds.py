"""`/odds` under each shipped rule, beside icepool's calculation from the manual's words."""

import re
from fractions import Fraction

import pytest
from icepool import d6

from sd_core.api import Contest, Gear, Outcome, Pool, percent
from sd_survivor_zombies.duels import judge_duel


def hits(dice, hits_on, depth):
    """Of that many dice, each of which may roll `depth` more."""
    plain = {face: int(face >= hits_on) for face in range(1, 7)}
    die = d6.map(plain)
    for _ in range(depth):
        die = d6.map(plain | {6: die + 1})
    return dice @ die


def roll(dice, fear, hits_on, explode):
    """Pairs of ordinary hits and hits on Fear dice."""
    extra = hits(1, hits_on, 8) if explode else hits(0, hits_on, 0)
    pairs = hits(dice - fear, hits_on, 9 * explode).map(lambda own: (own, 0))
    for _ in range(fear):
        pairs = pairs.map(
            lambda own, afraid: d6.map(
                lambda face: (
                    extra.map(lambda more: (own + more, afraid + 1))
                    if face == 6
                    else (own, afraid + (face >= hits_on))
                )
            ),
            star=True,
        )
    return pairs


def chance(die, holds):
    return Fraction(sum(ways for each, ways in die.items() if holds(each)), die.denominator())


CASES = [
    ("ammo", "/fix ammo Nadia 1", "gun", 5, 4),
    ("hunger", "/fix hunger Nadia 2", "", 4, 6),
    ("hunger", "/fix hunger Nadia 4", "tool", 3, 5),
    ("noise", "/fix noise 2", "gun", 5, 4),
    ("wounds", "/fix wounds Nadia 3", "melee", 3, 5),
    ("vehicle", "/fix fuel 1", "drive", 7, 6),
    ("exploding-sixes", "/status", "", 5, 6),
    ("exploding-sixes", "/status", "gun", 5, 4),
    *(
        (name, "/status", "gun", 5, 4)
        for name in ("barricades", "gunfire", "last-stand", "one-shot")
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_odds_of_a_risk_and_of_shelter(table, case):
    rule, line, gear, dice, hits_on = case
    explode = rule == "exploding-sixes"
    table.begin(rule, ann="fast Nadia", bob="strong Rex")
    table.say("zed", line)
    table.say("zed", "/fix fear Nadia 2")
    pairs = roll(dice, 2, hits_on, explode)
    expected = [chance(pairs, any), chance(pairs, lambda pair: pair[1] and not pair[0])]
    shown = re.findall(r"[<>]?\d+%", table.say("ann", f"/odds {gear}").text)
    assert shown[:2] == list(map(percent, expected))
    found = chance(hits(8, 5 if rule == "barricades" else 6, 9 * explode), lambda count: count > 2)
    assert percent(found) in table.say("ann", "/odds shelter").text


@pytest.mark.parametrize(("dice", "fear", "hits_on"), [(1, 1, 6), (3, 2, 4), (7, 1, 5)])
def test_a_duel_of_exploding_dice_is_exact(dice, fear, hits_on):
    contest = Contest("duel", judge_duel, None, 4)
    pool = Pool(fear=fear, gear=[Gear("axe", hits_on)], contest=contest, explode=True)
    pool.add(dice, "")
    pairs, theirs = roll(dice, fear, hits_on, True), hits(4, 6, 9)
    own, both = pairs.marginals[0], pairs.map(lambda a, b: a + b, star=True)
    assert pool.chance(Outcome.SUCCESS) == chance(own - theirs, lambda lead: lead > 0)
    assert pool.chance(Outcome.TIE) == chance(both - theirs, lambda lead: lead == 0)
    assert pool.chance(Outcome.FAILURE) == chance(both - theirs, lambda lead: lead < 0)


def test_the_dice_are_rolled_as_the_odds_count_them(table):
    table.begin("exploding-sixes", ann="fast Nadia")
    assert len(table.say("ann", "/risk run", dice=[6] * 99).dice) == 40
    table.say("zed", "/fix fear Nadia 6")
    assert table.say("ann", "/risk run", dice=[6, 1, 1, 1, 6, 1]).outcome == "success"
    assert list(table.say("zed", "/amend tool").dice) == []
    table.say("ann", "/shelter", dice=[6, 1, 1, 1, 6, 6, 1])
    assert table.campaign.sanctuary.security == 3
