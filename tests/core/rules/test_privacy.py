"""Each game is played twice, and only what is private differs. Outsiders cannot tell which."""

import re
from contextlib import closing
from random import Random

import msgspec
import pytest

from sd_core.runtime.admin.transfer import take_out
from sd_core.runtime.store import Store
from sd_core.testing import Table
from tests.support.lines import play
from tests.support.random_games import Move, next_move, noticed, start

MOVES = 60
LOOKS = ("/status", "/recap", "/stats", "/panel", "/story")
pytestmark = pytest.mark.usefixtures("same_time")


@pytest.mark.long
@pytest.mark.parametrize("rules", [["booklet", "infection"], ["forum"]], ids="+".join)
def test_notes_and_whispers_change_nothing_that_others_see(make_table, rules):
    rng, accepted = Random(f"notebook {rules}"), 0
    plain, secret = twins = make_table(), make_table()
    for table in twins:
        start(table, rules, 0)

    def on_both(move, outsiders=("#table", "cat")):
        assert noticed(move.make(secret), outsiders) == noticed(move.make(plain), outsiders), move
        assert plain.board() == secret.board(), move

    for number in range(MOVES):
        zm, rex = plain.state["zm"], plain.campaign.survivor(2).name
        who, line = rng.choice(
            [(zm, f"/whisper {rex}: psst"), ("bob", "/whisper psst"), (zm, "/note psst")]
        )
        if number % 2:
            heard = secret.say(who, line, room="dm")
            assert noticed(heard, ("#table", "cat")) == []
            accepted += bool(heard.ok)
        on_both(next_move(rng, plain))
    for line in LOOKS:
        on_both(Move(plain.state["zm"], line, []))
        on_both(Move("cat", line, [], "dm"))
    assert accepted > 10


def exported(folder, table):
    with closing(Store(folder)) as store:
        taken = take_out(store, table.campaign.id)
        taken.history, taken.pictures = list(taken.history), list(taken.pictures)
    export = msgspec.json.encode(taken)
    # The ids of the ZM's messages are random. That of a private message would still show.
    return re.sub(rb'(?<=#table)[^"]+', b"", export)


@pytest.mark.long
@pytest.mark.parametrize("rules", [["booklet"], ["forum"], ["booklet", "director"]], ids="+".join)
def test_nothing_that_the_zm_sees_or_exports_depends_on_who_sent_x(tmp_path, rules, monkeypatch):
    """Ann sends every `/x` and `/lines` in one game, and Cat in the other."""
    monkeypatch.setattr("sd_core.runtime.step.runner.new_key", lambda: "0" * 10)
    seen = []
    for sender in ("ann", "cat"):
        rng, noticed_so_far = Random(f"x {rules}"), []
        (folder := tmp_path / sender).mkdir()
        with closing(Table(folder)) as table:
            table.seed(1)
            start(table, rules[:1], 0)
            play(table, *(f"zed: /rules on {rule}" for rule in rules[1:]), "zed: /status")
            for number in range(12):
                line = rng.choice(["/x too much", "/x", f"/lines subject {number}"])
                heard = table.say(sender, line, room="dm")
                assert heard.ok
                noticed_so_far += noticed(heard, ("#table", "zed", "bob"))
                table.wait("4m")
                for text in ("/resume", rng.choice(["/scenario salt-line", "/risk run", "/undo"])):
                    noticed_so_far += noticed(table.say("zed", text), ("#table", "zed", "bob"))
            seen.append((noticed_so_far, exported(folder, table)))
    assert seen[0] == seen[1]
    assert b"too much" not in seen[0][1]
