"""From starting `run` to its `ready`, with 10,000 running campaigns and with one. Then `status`."""

import asyncio
import subprocess
from statistics import median
from time import perf_counter

from benchmarks.figures import Row, ratio, spread, verdict
from benchmarks.games import Game, Original, PlayedStore
from benchmarks.processes import real_bot
from tests.support.bot_api import BotApi
from tests.support.process import COMMAND


async def measure(folder):
    samples = {10_000: [], 1: []}
    for count in samples:
        game = Game(PlayedStore(folder / str(count) / "data"))
        Original(game).copy_to(f"telegram:-{number}" for number in range(1, count))
        game.played.close()
    for _ in range(8):
        for count, seconds in samples.items():
            # One server would take the next start's poll for a repeat, and make it wait.
            async with BotApi() as api:
                start = perf_counter()
                async with real_bot(folder / str(count), telegram=api.settings):
                    seconds.append(perf_counter() - start)
    async with BotApi() as api, real_bot(folder / "10000", telegram=api.settings):
        asking = [await run("status", "--data", folder / "10000" / "data") for _ in range(8)]
    version = [await run("--version") for _ in range(8)]
    return [
        ratio("Start-up with 10,000 campaigns", *samples.values(), "with one", most=1.5),
        Row(
            "`status` with 10,000 campaigns",
            spread(asking),
            f"{spread(version)}, `--version`",
            f"{median(asking) / median(version):.2f}×",
            "1 s",
            verdict(median(asking) < 1),
        ),
    ]


async def run(*words):
    start = perf_counter()
    process = await asyncio.create_subprocess_exec(COMMAND, *words, stdout=subprocess.DEVNULL)
    assert await process.wait() == 0
    return perf_counter() - start
