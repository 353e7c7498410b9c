"""A whole stored step, beside a one-row commit that is as durable."""

import sqlite3
from statistics import median

from benchmarks.figures import Row, excess, in_turn, show, spread, timed, verdict
from benchmarks.games import Game

_WARMING_UP = 1100
"""Rounds that are not counted. A new log is slow to sync until it has grown to its 1,000 pages."""


def fixed_work():
    """None of it is ours, so it shows how fast a shared processor runs just now."""
    return timed(lambda: sorted({str(n): n * n for n in range(1500)}.items()))


async def measure(folder):
    plain, spending = Game(folder / "plain"), Game(folder / "spending")
    bare = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")

    def commit():
        return timed(lambda: bare.execute("INSERT INTO t VALUES (1)"))

    samplers = plain.risk, commit, spending.costly_risk, commit, fixed_work
    rounds = in_turn(_WARMING_UP + 3000, *samplers)
    risks, first, costly, second, work = (samples[_WARMING_UP:] for samples in rounds)
    whole = max(median(risks), median(costly))
    return [
        excess("A stored step", risks, first, "a one-row commit", most=0.0025),
        excess("One that changes the campaign", costly, second, "the same", most=0.0025),
        Row("The slower, in all", show(whole), target="5 ms", met=verdict(whole < 0.005)),
        Row("Fixed work in Python meanwhile", spread(work), f"{show(min(work))}, at its fastest"),
    ]
