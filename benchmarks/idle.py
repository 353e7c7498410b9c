"""A bot with a running game and nobody typing, beside an idle echo bot."""

import asyncio

from benchmarks.figures import Row, verdict
from benchmarks.processes import cpu_seconds, echo_bot, real_bot
from tests.support.bot_api import BotApi
from tests.support.telegram import begin, welcomed

SECONDS = 20


async def measure(folder):
    async with (
        BotApi() as api,
        BotApi() as bare,
        real_bot(folder, telegram=api.settings) as bot,
        echo_bot("telegram", bare.url, bare.token) as echo,
    ):
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        await begin(group, zed, {api.user("Ann"): "fast Nadia"})
        await api.until(lambda: group.pinned)
        await asyncio.sleep(2)
        before = cpu_seconds(bot), cpu_seconds(echo)
        await asyncio.sleep(SECONDS)
        ours, theirs = (
            (cpu_seconds(process) - then) / SECONDS
            for process, then in zip((bot, echo), before, strict=True)
        )
    figures = f"{ours:.2%} of a core", f"{theirs:.2%}, echo bot"
    return [Row(f"Idle for {SECONDS} s", *figures, target="0.5%", met=verdict(ours < 0.005))]
