"""A whole stored step of each kind, beside a one-row commit that is as durable.

From a message to the end of its durable commit, with five survivors. All 20 house rules examine
each risk. The baseline inserts one row, also with WAL and `synchronous = FULL`.
"""

import sqlite3
from itertools import chain, count
from statistics import median

from benchmarks.figures import Row, in_turn, p95, show, spread, timed, verdict
from benchmarks.games import SURVIVORS, Game, PlayedStore, solo_steps

MOST = 0.010
MOST_WITH_SHIPPED = 2
"""Times a plain step."""
_SHIPPED = ("ammo", "hunger", "noise", "wounds", "vehicle", "exploding-sixes")
_PLAIN, _WITH_SHIPPED = "A stored step: a risk", "One with the six rules of counters and dice"
_ROUNDS, _WARMING_UP = 500, 100
_HOUSE_RULE = """
[house_rules.rule-{0}]
about = "A rule that looks at every risk."
[[house_rules.rule-{0}.triggers]]
on = "risk"
if = {1}
then = {{ supplies = 1 }}
say = "Something useful turns up."
"""
# One of the first two fires at nearly every risk.
_CONDITIONS = ['{ outcome = "success" }', '{ outcome = "failure" }', *['{ gear = "gun" }'] * 18]


def kinds_of_step(folder):
    """Each has a store of its own."""

    def game(name, *rules, config=""):
        return Game(PlayedStore(folder / name, config), *rules)

    spending, talking = game("spending"), game("talking")
    spending.say(spending.zm, "/fix supplies 900")
    talking.say(talking.zm, "/set keep all")
    rules = "".join(_HOUSE_RULE.format(*each) for each in enumerate(_CONDITIONS))
    ruled = game("ruled", *(f"on rule-{number}" for number in range(20)), config=rules)
    shipped = game("shipped", *(f"on {name}" for name in _SHIPPED))
    forum = game("forum", "on forum", "on infection", "on survivor-zombies")
    russian = game("russian", config='[games]\nlanguage = "ru"')
    solo = PlayedStore(folder / "solo")
    choices = chain.from_iterable(solo_steps(solo, number) for number in count())
    return {
        _PLAIN: game("plain").time,
        "One that spends a supply": lambda: spending.time("/risk supplies 1 climb the fence"),
        "One with forum and both add-ons": forum.time,
        "One with 20 house rules": ruled.time,
        _WITH_SHIPPED: lambda: _with_a_gun(shipped),
        "One in Russian": lambda: russian.time("/risk через забор"),
        "A choice in a solo game": lambda: next(choices),
        "A kept line of talk": lambda: talking.time("We keep to the towpath, in the fog."),
    }


def _with_a_gun(game):
    """A shot sets off the most: it costs ammo, makes noise, and may leave a wound."""
    name = SURVIVORS[0].split()[1]
    game.say(game.zm, f"/fix ammo {name} 6")
    game.say(game.zm, f"/fix wounds {name} 1")
    return game.time("/risk gun climb the fence")


async def measure(folder):
    bare = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")

    def commit():
        return timed(lambda: bare.execute("INSERT INTO t VALUES (1)"))

    kinds = kinds_of_step(folder)
    rounds = in_turn(_WARMING_UP + _ROUNDS, commit, *kinds.values())
    commits, *steps = (samples[_WARMING_UP:] for samples in rounds)
    rows = [
        Row(
            name,
            spread(samples),
            f"{show(median(commits))}, a one-row commit",
            f"{median(samples) / median(commits):.1f}×",
            f"p95 {show(MOST)}",
            verdict(p95(samples) < MOST),
        )
        for name, samples in zip(kinds, steps, strict=True)
    ]
    plain, ruled = (steps[list(kinds).index(name)] for name in (_PLAIN, _WITH_SHIPPED))
    ratio = median(ruled) / median(plain)
    beside = Row(
        "That step with the six rules, beside a plain one",
        spread(ruled),
        f"{show(median(plain))}, with none",
        f"{ratio:.2f}×",
        f"{MOST_WITH_SHIPPED}×",
        verdict(ratio <= MOST_WITH_SHIPPED),
    )
    return [*rows, beside]
