"""A thousand idle campaigns with rules of their own, and `/rules try` while other groups play."""

import asyncio
import re

from benchmarks.figures import Row, show, verdict, waiting
from benchmarks.games import Game, Original, PlayedStore
from benchmarks.on_telegram import reply_time
from benchmarks.pictures import meanwhile
from benchmarks.processes import real_bot, status
from benchmarks.ticks import rooms, seat
from tests.support.bot_api import BotApi

CAMPAIGNS, PLAYING = 1000, 20
TRIGGER = """
[[bleak.triggers]]
on = "tick"
if = {{ supplies = 0, day = {day} }}
then = {{ fear = 1 }}
say = "Day {day} begins with nothing to eat."
"""
RULE = "".join(TRIGGER.format(day=day) for day in range(1, 31))


def fill(folder, accounts, groups, *rules):
    game = Game(PlayedStore(folder / "data"), *rules, accounts=accounts)
    idle = (f"telegram:-{number}" for number in range(1, CAMPAIGNS - len(groups)))
    Original(game).copy_to([*rooms(groups), *idle])
    game.played.close()


async def outcome(table):
    while not (told := [m.text for m in table.sent if re.search("each way|trial", m.text)]):  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    return told[0]


async def measure(folder):
    async with BotApi() as api:
        zed, ann = api.user("Zed"), api.user("Ann")
        table, *others = groups = seat(api, zed, PLAYING + 1)
        accounts = [f"telegram:{zed.id}", f"telegram:{ann.id}"]
        fill(folder / "plain", accounts, groups)
        fill(folder / "own", accounts, groups, f"add {RULE}")
        async with real_bot(folder / "plain", telegram=api.settings) as bot:
            await zed.ask(table, "/roll")
            plain = status(bot, "VmRSS") / 1024
        async with real_bot(folder / "own", telegram=api.settings) as bot:
            await zed.ask(table, "/roll")
            own = status(bot, "VmRSS") / 1024
            calm = [await reply_time(ann, group, pause=0.1) for group in others]
            zed.say(table, "/rules try bleak")
            answer, took, busy = await meanwhile(outcome(table), ann, others)
    in_time = took < 60 and "200 games each way" in answer
    return [
        Row(
            f"Memory, {CAMPAIGNS:,} idle campaigns with own rules",
            *(f"{own:.1f} MiB", f"{plain:.1f} MiB with none", f"{own - plain:+.1f} MiB"),
            *("+1 MiB", verdict(own - plain < 1)),
        ),
        Row("`/rules try`, until its answer", show(took), "", "", "60 s", verdict(in_time)),
        waiting("Another room's reply meanwhile", busy, calm, most=1),
    ]
