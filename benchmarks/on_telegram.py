"""Command to reply on the local Bot API server, and memory after it, beside an echo bot.

The server has no rate limits, and the time is taken there.
"""

import asyncio
import time

from benchmarks.figures import ratio
from benchmarks.games import RISK
from benchmarks.processes import echo_bot, memory, real_bot
from tests.support.bot_api import BotApi
from tests.support.telegram import begin, welcomed


async def reply_time(player, group, pause=0.02):
    """As the server sees it, once the last exchange has died down."""
    await asyncio.sleep(pause)
    asked = time.perf_counter()
    return (await player.ask(group, RISK)).arrived - asked


async def measure(folder):
    async with (
        BotApi() as api,
        BotApi() as bare,
        real_bot(folder, telegram=api.settings) as bot,
        echo_bot("telegram", bare.url, bare.token) as echo,
    ):
        zed, ann, eve = api.user("Zed"), api.user("Ann"), bare.user("Eve")
        group = await welcomed(api.group("Bunker", owner=zed))
        await begin(group, zed, {ann: "fast Nadia"})
        await zed.ask(zed.dm, "/status")
        tables = (ann, group), (eve, bare.group("Bunker", owner=eve))
        rounds = [[await reply_time(*table) for table in tables] for _ in range(320)]
        samples = zip(*rounds[20:], strict=True)
        return [
            ratio("Command to reply, local Bot API server", *samples, "echo bot", most=3),
            memory("Telegram", bot, echo),
        ]
