"""A quiet room's replies, and the bot's memory, while other rooms do their worst.

A seeded search finds the costliest message in a full game. Then 30 rooms send that message, or a
flood.
"""

import asyncio
from contextlib import closing
from itertools import cycle
from random import Random

from benchmarks.figures import Row, show, verdict, waiting
from benchmarks.games import Game, Original, PlayedStore
from benchmarks.on_telegram import reply_time
from benchmarks.processes import real_bot, status
from benchmarks.ticks import rooms, seat
from sd_core.testing import Table
from sd_core.text.spans import plain
from tests.support import awkward
from tests.support.bot_api import BotApi

TRIES, FLOOD, FLOODED_ROOMS = 1500, 3000, 30


def costliest_message(folder):
    """The processor time and the text of the worst that a seeded search finds in a full game."""
    with closing(Table(folder)) as table:
        awkward.fill(table)
        rng = Random(0)
        tried = [awkward.message(rng) for _ in range(TRIES)]
        suspects = sorted(tried, key=lambda said: awkward.cost(table, said)[0])[-10:]
        # One slow sample may be a garbage collection.
        costs = [min(awkward.cost(table, said)[0] for _ in range(3)) for said in suspects]
    return max(zip(costs, (plain(said.text) for said in suspects), strict=True))


async def disturbed(folder, name, disturb):
    """`disturb(user, groups)` is a coroutine. The quiet room plays on until it has ended."""
    async with BotApi() as api:
        zed, ann, mal = api.user("Zed"), api.user("Ann"), api.user("Mal")
        quiet, others = seat(api, zed, 10), seat(api, zed, FLOODED_ROOMS)
        game = Game(
            PlayedStore(folder / "data"),
            accounts=[f"telegram:{each.id}" for each in (zed, ann, mal)],
        )
        Original(game).copy_to(rooms(quiet + others))
        game.played.close()
        async with real_bot(folder, telegram=api.settings) as bot:
            calm = [await reply_time(ann, group, pause=0.1) for group in quiet]
            idle, busy = status(bot, "VmRSS"), []
            disturbance = asyncio.create_task(disturb(mal, others))
            for group in cycle(quiet):
                # The first comes right behind all of the disturbance.
                busy.append(await reply_time(ann, group, pause=0.25 if busy else 0))
                if disturbance.done() and len(busy) > 1:
                    break
            await disturbance
            peak = status(bot, "VmHWM")
    growth = f"{peak / idle:.2f}×"
    memory = f"{peak / 1024:.1f} MiB", f"{idle / 1024:.1f} MiB, idle"
    return [
        waiting(f"A quiet room, during {name}", busy, calm, most=1),
        Row("Peak memory meanwhile", *memory, growth, "2×", verdict(peak < 2 * idle)),
    ]


async def flood(mal, groups):
    """All at once. It ends when every roll has been answered."""
    for _, group in zip(range(FLOOD), cycle(groups)):
        mal.say(group, "/roll")
    while sum(sent.text.count("1d6") for group in groups for sent in group.sent) < FLOOD:  # noqa: ASYNC110
        await asyncio.sleep(0.5)


async def measure(folder):
    cost, text = costliest_message(folder / "search")

    async def repeat_the_worst(mal, groups):
        for group in groups:
            mal.say(group, text.encode("utf-16-le")[:8192].decode("utf-16-le", "ignore"))
            await mal.ask(group, "/roll")

    figure = f"{show(cost)} of processor time, `{text.split()[0][:12]}`"
    name = f"The costliest of {TRIES:,} awkward messages"
    async with asyncio.timeout(600):
        return [
            Row(name, figure, target="100 ms", met=verdict(cost <= 0.1)),
            *await disturbed(folder / "worst", "that message in 30 rooms", repeat_the_worst),
            *await disturbed(folder / "flood", f"{FLOOD:,} commands over 30 rooms", flood),
        ]
