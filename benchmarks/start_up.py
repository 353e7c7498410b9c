"""From starting `run` to its `ready`, with 10,000 running campaigns and with one."""

from time import perf_counter

from benchmarks.figures import ratio
from benchmarks.games import Game
from benchmarks.processes import real_bot
from tests.support.bot_api import BotApi


async def measure(folder):
    samples = {10_000: [], 1: []}
    for count in samples:
        game = Game(folder / str(count) / "data")
        game.copy_to(f"telegram:-{number}" for number in range(1, count))
        game.store.close()
    async with BotApi() as api:
        for _ in range(8):
            for count, seconds in samples.items():
                start = perf_counter()
                async with real_bot(folder / str(count), telegram=api.settings):
                    seconds.append(perf_counter() - start)
    return [ratio("Start-up with 10,000 campaigns", *samples.values(), "with one", most=1.5)]
