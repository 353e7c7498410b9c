"""A whole stored step, beside a one-row commit that is as durable."""

import sqlite3
from statistics import median

from benchmarks.figures import Row, excess, in_turn, show, timed, verdict
from benchmarks.games import Game


async def measure(folder):
    game = Game(folder / "game")
    bare = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")
    steps, commits = in_turn(
        1000, game.risk, lambda: timed(lambda: bare.execute("INSERT INTO t VALUES (1)"))
    )
    whole = median(steps)
    return [
        excess("A stored step", steps, commits, "a one-row commit", most=0.002),
        Row("A stored step, in all", show(whole), target="5 ms", met=verdict(whole < 0.005)),
    ]
