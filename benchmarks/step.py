"""A whole stored step, beside a one-row commit that is as durable."""

import sqlite3
from statistics import median

from benchmarks.figures import Row, excess, in_turn, show, timed, verdict
from benchmarks.games import Game

_WARMING_UP = 1100
"""Rounds that are not counted. A new log is slow to sync until it has grown to its 1,000 pages."""


async def measure(folder):
    plain, spending = Game(folder / "plain"), Game(folder / "spending")
    bare = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")

    def commit():
        return timed(lambda: bare.execute("INSERT INTO t VALUES (1)"))

    rounds = in_turn(_WARMING_UP + 3000, plain.risk, commit, spending.costly_risk, commit)
    risks, first, costly, second = (samples[_WARMING_UP:] for samples in rounds)
    whole = max(median(risks), median(costly))
    return [
        excess("A stored step", risks, first, "a one-row commit", most=0.002),
        excess("One that changes the campaign", costly, second, "the same", most=0.002),
        Row("The slower, in all", show(whole), target="5 ms", met=verdict(whole < 0.005)),
    ]
