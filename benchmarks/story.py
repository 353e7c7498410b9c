"""The story of 10,000 events, made in a thread as the bot does it, while another room plays."""

import asyncio
from statistics import median
from time import perf_counter

from benchmarks.figures import Row, show, spread, timed, verdict
from benchmarks.games import Game
from sd_core.runtime.outbound.documents import make_file


async def measure(folder):
    long, other = Game(folder / "long"), Game(folder / "other")
    long.lengthen(10_000)

    def write():
        return timed(lambda: make_file(folder / "long", long.referee.registry, long.id, "story"))

    async def step():
        """With the time that the event loop is late in getting to it."""
        due = perf_counter() + 0.05
        await asyncio.sleep(0.05)
        return perf_counter() - due + other.risk()

    books, during, alone = [], [], []
    for _ in range(3):
        book = asyncio.ensure_future(asyncio.to_thread(write))
        while not book.done():
            during.append(await step())
        books.append(await book)
        alone += [await step() for _ in range(10)]
    took = f"{show(median(books))} (longest {show(max(books))})"
    return [
        Row("The story of 10,000 events", took, target="2 s", met=verdict(median(books) < 2)),
        Row(
            "Another room's step meanwhile",
            spread(during),
            f"{spread(alone)}, with no story",
            f"longest {show(max(during))}",
            "no stall: 0.5 s",
            verdict(max(during) < 0.5),
        ),
    ]
