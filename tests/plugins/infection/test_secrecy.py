"""Each game is played twice, with and without secret infections. Outsiders cannot tell which."""

from random import Random

import pytest

from tests.support.random_games import RULE_SETS, Move, next_move, noticed, start

MOVES = 150
SEEDS = range(1)
LOOKS = ("/status", "/recap", "/stats", "/panel", "/story")
pytestmark = pytest.mark.usefixtures("same_time")


def victims(table):
    """Those whose infection `cat` must not learn of, and who have no open one to be cured of."""
    state = table.state
    return [
        survivor
        for survivor in table.campaign.living()
        if "infection" in state["rules"]
        and table.campaign.owner(survivor).name != "cat"
        and not state["survivors"][survivor.name]["infected"]
    ]


def may_differ(move, table, marked):
    """A private undo takes secret steps too, and a turning lets a survivor's secrets out."""
    turnings = [f"/turn {each.name}" for each in table.campaign.survivors if each.id in marked]
    return move.text in turnings or (move.text, move.room) == ("/undo", "dm")


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", [each for each in RULE_SETS if "infection" in each], ids="+".join)
def test_nothing_public_differs_until_the_survivor_turns(make_table, rules, seed):
    rng, offered, marked = Random(f"secrecy {rules} {seed}"), [], set()
    plain, secret = twins = make_table(), make_table()
    for table in twins:
        start(table, rules, seed)

    def on_both(move):
        without, heard = move.make(plain), move.make(secret)
        assert noticed(heard) == noticed(without), move
        assert secret.board() == plain.board(), move
        return heard

    for number in range(MOVES):
        if number % 6 == 0 and victims(plain):
            zm, victim, before = plain.state["zm"], rng.choice(victims(plain)), secret.campaign
            verb = rng.choice(["infect", "infect", "infect", "cure"])
            assert noticed(secret.say(zm, f"/{verb} {victim.name}", room="dm")) == []
            if secret.campaign != before:
                marked.add(victim.id)
                if rng.random() < 0.2:
                    assert noticed(secret.say(zm, "/undo", room="dm")) == []
        move = next_move(rng, plain, offered)
        if not may_differ(move, plain, marked):
            offered = on_both(move).choices() or offered
    for line in LOOKS:
        on_both(Move(plain.state["zm"], line, []))
        on_both(Move("cat", line, [], "dm"))
    assert marked
