"""Commands after 10,000 steps in one room, among 1,000 campaigns, beside a tenth of both."""

from functools import partial
from itertools import count
from time import process_time

from benchmarks.figures import in_turn, ratio
from benchmarks.games import RISK, Game, Original, PlayedStore
from sd_core.ports import Account

STEPS, CAMPAIGNS = 10_000, 1000
_RISKS_A_SAMPLE = 10
"""What only some risks cost, such as a private word to the ZM, would not show in a median."""


def grown(folder, steps, campaigns):
    """The same people are in every campaign, and half of the campaigns are over."""
    played = PlayedStore(folder)
    other = Game(played, room="bench:#other")
    other.play(13)
    running = Original(other)
    other.finish()
    Original(other).copy_to(f"bench:#over-{number}" for number in range(campaigns // 2))
    running.copy_to(f"bench:#running-{number}" for number in range(campaigns // 2))
    game = Game(played)
    game.play(steps)
    return game


def risks(game, seed):
    """Processor time for each, with the delivery of its replies. Both games roll the same dice."""
    game.played.local.seed(next(seed))
    start = process_time()
    for _ in range(_RISKS_A_SAMPLE):
        game.say(game.players[0], RISK)
    return (process_time() - start) / _RISKS_A_SAMPLE


def strike(game):
    game.say(game.silent, "/strike", refused=True)
    return game.played.seconds


async def measure(folder):
    games = [
        grown(folder / "large", STEPS, CAMPAIGNS),
        grown(folder / "small", STEPS // 10, CAMPAIGNS // 10),
    ]
    for game in games:
        game.silent = Account("bench:silent", "Silent")
        game.say(game.silent, "/join fast Kit")
    stats = in_turn(100, *(partial(game.time, "/stats") for game in games))
    strikes = in_turn(100, *(partial(strike, game) for game in games))
    rolls = in_turn(50, *(partial(risks, game, count()) for game in games))
    what = f"Processor time of a risk after {STEPS:,} steps, among {CAMPAIGNS:,} campaigns"
    return [
        ratio(what, *rolls, "a tenth of both", most=1.1),
        ratio("`/stats` there", *stats, "the same", most=2),
        ratio("`/strike` there, with nothing to strike", *strikes, "the same", most=2),
    ]
