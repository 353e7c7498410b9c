"""A command behind a flood of talk in its own group, under Telegram's throttle on polls.

As Telegram's does, the server makes a poll wait 3 s if it repeats an offset within 3 s.
"""

from statistics import median

from benchmarks.figures import Row, show, verdict
from benchmarks.on_telegram import reply_time
from benchmarks.processes import real_bot
from tests.support.bot_api import BotApi
from tests.support.telegram import begin, welcomed

MESSAGES, ROUNDS, TARGET = 1000, 3, 10


async def measure(folder):
    async with BotApi() as api, real_bot(folder, telegram=api.settings):
        zed, ann = api.user("Zed"), api.user("Ann")
        group = await begin(
            await welcomed(api.group("Bunker", owner=zed)), zed, {ann: "fast Nadia"}
        )
        alone, behind = [], []
        for _ in range(ROUNDS):
            alone.append(await reply_time(ann, group, pause=0.5))
            for number in range(MESSAGES):
                ann.say(group, f"Something moves behind door {number}.")
            behind.append(await reply_time(ann, group, pause=0))
    return [
        Row(
            f"A command behind {MESSAGES:,} messages, local Bot API server",
            f"{show(median(behind))} (longest {show(max(behind))})",
            f"{show(median(alone))}, with none before it",
            f"{api.updates.throttled} polls throttled",
            f"{TARGET} s",
            verdict(max(behind) <= TARGET),
        )
    ]
