"""A risk under the forum rules with both add-ons, beside one under the booklet alone."""

from benchmarks.figures import in_turn, ratio
from benchmarks.games import Game


async def measure(folder):
    forum = Game(folder / "forum", "on forum", "on infection", "on survivor-zombies")
    booklet = Game(folder / "booklet", "off survivor-zombies", "off infection")
    samples = in_turn(600, forum.risk, booklet.risk)
    return [ratio("A step with forum and both add-ons", *samples, "booklet alone", most=1.5)]
