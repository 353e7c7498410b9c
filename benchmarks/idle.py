"""A bot with a running game and nobody typing, beside an idle echo bot."""

import asyncio

from benchmarks.figures import Row, verdict
from benchmarks.processes import cpu_seconds, echo_bot, real_bot, status
from tests.support.bot_api import BotApi
from tests.support.telegram import begin, welcomed

SECONDS = 20
WAKES_FOR_A_POLL = 2
"""One when Telegram ends a long poll, and one after the short pause before the next."""


def usage(process):
    return cpu_seconds(process), status(process, "voluntary_ctxt_switches")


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
        before, calls = (usage(bot), usage(echo)), len(api.calls)
        await asyncio.sleep(SECONDS)
        polls = sum(call.method == "get_updates" for call in api.calls[calls:])
        ours, theirs = (
            ((cpu - cpu_then) / SECONDS, wakes - wakes_then)
            for (cpu_then, wakes_then), (cpu, wakes) in zip(
                before, map(usage, (bot, echo)), strict=True
            )
        )
    figure, baseline = (f"{share:.2%} of a core, {wakes} wakes" for share, wakes in (ours, theirs))
    met = verdict(ours[0] < 0.005 and ours[1] <= WAKES_FOR_A_POLL * polls)
    ended, target = f"long polls ended: {polls}", f"0.5%, {WAKES_FOR_A_POLL} wakes for each poll"
    return [Row(f"Idle for {SECONDS} s", figure, f"{baseline}, echo bot", ended, target, met)]
