"""A step in a campaign of 100,000 events, among 10,000 campaigns, beside one in a new store."""

from benchmarks.figures import in_turn, ratio
from benchmarks.games import Game


async def measure(folder):
    old = Game(folder / "old")
    old.copy_to(f"bench:#{number}" for number in range(10_000))
    old.lengthen(100_000)
    samples = in_turn(1000, old.risk, Game(folder / "new").risk)
    return [ratio("A step with 100,000 events, 10,000 campaigns", *samples, "new store", most=1.1)]
