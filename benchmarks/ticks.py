"""1,000 campaigns tick in one second, under Telegram's rate limits, while 20 others play."""

import asyncio
import time
from contextlib import closing
from itertools import cycle

from benchmarks.figures import Row, verdict, waiting
from benchmarks.games import Game, Original, PlayedStore
from benchmarks.on_telegram import reply_time
from benchmarks.processes import cpu_seconds, real_bot
from sd_core.runtime.store import Store
from tests.support.bot_api import BotApi

PATIENCE = 120


def seat(api, owner, count):
    """Groups that the bot has long been in."""
    groups = [api.group("Bunker", owner=owner, bot="left") for _ in range(count)]
    for group in groups:
        group.statuses[api.bot] = "administrator"
    return groups


def rooms(groups):
    return [f"telegram:{group.id}" for group in groups]


async def measure(folder):
    async with BotApi(pace=1) as api:
        zed, ann = api.user("Zed"), api.user("Ann")
        ticking, playing = seat(api, zed, 1000), seat(api, zed, 20)
        game = Game(
            PlayedStore(folder / "data"), accounts=[f"telegram:{zed.id}", f"telegram:{ann.id}"]
        )
        original = Original(game)
        original.copy_to(rooms(playing))
        original.copy_to(rooms(ticking), due=(due := time.time() + 20))
        game.played.close()
        async with real_bot(folder, telegram=api.settings) as bot:
            calm = [await reply_time(ann, group, pause=0.1) for group in playing]
            assert time.time() < due, "the machine is too busy to be ready for the ticks"
            await asyncio.sleep(due - time.time() - 0.35)
            busy, cpu = [], cpu_seconds(bot)
            for group in cycle(playing):
                if all(each.sent for each in ticking) or time.time() > due + PATIENCE:
                    break
                busy.append(await reply_time(ann, group, pause=0.4))
            took, cpu = time.time() - due, cpu_seconds(bot) - cpu
    with closing(Store(folder / "data")) as store:
        days = [
            store.campaigns.load(store.rooms.campaign_at(r)).campaign.day for r in rooms(ticking)
        ]
    once = sum(day == 2 and len(group.sent) == 1 for day, group in zip(days, ticking, strict=True))
    return [
        Row(
            "1,000 campaigns ticking at once",
            f"{once:,} ticked and were told once, in {took:.0f} s at {cpu / took:.0%} of a core",
            target="each once",
            met=verdict(once == len(ticking)),
        ),
        waiting("Command to reply meanwhile", busy, calm, most=1),
    ]
