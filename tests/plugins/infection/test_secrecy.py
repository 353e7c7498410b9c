"""Each game is played twice, with and without secret infections. Outsiders cannot tell which."""

from random import Random

import pytest

from tests.support.random_games import RULE_SETS, Move, next_move, start

MOVES = 110
SEEDS = range(2)
OUTSIDERS = ("test:#table", "test:cat")
LOOKS = ("/status", "/recap", "/stats", "/panel", "/story")


def noticed(heard):
    parcels = [sent.parcel for sent in heard.sent if sent.parcel.to in OUTSIDERS]
    return [
        (p.to, p.text, [(b.label, b.command) for b in p.buttons], p.file and p.file.content)
        for p in parcels
    ]


def secret_moves(rng, plain):
    """What the ZM does in private, to someone who is neither `cat`'s nor openly infected."""
    state = plain.state
    victims = [
        name
        for name, each in state["survivors"].items()
        if each["player"] != "cat" and each["status"] == "alive" and not each.get("infected")
    ]
    if not victims or "infection" not in state["rules"]:
        return []
    verb = rng.choice(["infect", "infect", "infect", "cure"])
    return [Move(state["zm"], f"/{verb} {rng.choice(victims)}", [], "dm")]


def would_differ_by_design(move, plain, secret):
    if move.text == "/undo":
        return move.room == "dm"
    if not move.text.startswith("/turn "):
        return False
    name = move.text.removeprefix("/turn ")
    return plain.state["survivors"].get(name) != secret.state["survivors"].get(name)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", [each for each in RULE_SETS if "infection" in each], ids="+".join)
def test_nothing_public_differs_until_the_survivor_turns(make_table, rules, seed):
    rng, offered, secrets = Random(f"secrecy {rules} {seed}"), [], 0
    plain, secret = twins = make_table(), make_table()
    for table in twins:
        start(table, rules, seed)

    def on_both(move):
        without, heard = move.make(plain), move.make(secret)
        assert noticed(heard) == noticed(without), move
        assert secret.board() == plain.board(), move
        return heard

    for number in range(MOVES):
        for move in secret_moves(rng, plain) if number % 6 == 0 else ():
            before = secret.campaign
            assert noticed(move.make(secret)) == [], move
            secrets += (stepped := secret.campaign != before)
            if stepped and rng.random() < 0.2:
                assert noticed(secret.say(move.who, "/undo", room="dm")) == []
        move = next_move(rng, plain, offered)
        if not would_differ_by_design(move, plain, secret):
            offered = on_both(move).choices() or offered
    for line in LOOKS:
        on_both(Move(plain.state["zm"], line, []))
        on_both(Move("cat", line, [], "dm"))
    assert secrets
