"""What a busy table costs the real process: six commands and 30 lines of talk a minute.

Twenty tables play a minute, with updates arriving in batches as they do under load. The figure
comes from processor time, and leaves out waiting for the disk.
"""

import asyncio

from benchmarks.figures import Row, show
from benchmarks.games import RISK, Game, Original, PlayedStore
from benchmarks.processes import cpu_seconds, real_bot
from benchmarks.ticks import rooms, seat
from tests.support.bot_api import BotApi

TABLES = 20
MESSAGES_A_MINUTE = 24 * 60
"""What the bot allows itself of Telegram's 30 a second."""


async def measure(folder):
    async with BotApi() as api:
        zed, ann = api.user("Zed"), api.user("Ann")
        groups = seat(api, zed, TABLES)
        game = Game(
            PlayedStore(folder / "data"), accounts=[f"telegram:{zed.id}", f"telegram:{ann.id}"]
        )
        Original(game).copy_to(rooms(groups))
        game.played.close()

        async def play_a_turn():
            """All at once, as updates reach a bot that has no time to spare."""
            for group in groups * 5:
                ann.say(group, "We have to keep moving before the light goes.")
            await asyncio.gather(*(ann.ask(group, RISK) for group in groups))
            await asyncio.sleep(1.5)

        async with real_bot(folder, telegram=api.settings) as bot:
            await zed.ask(zed.dm, "/roll")
            await play_a_turn()
            cpu, sent = cpu_seconds(bot), len(api.called("send_message"))
            for _ in range(6):
                await play_a_turn()
            cpu = (cpu_seconds(bot) - cpu) / TABLES
            sent = (len(api.called("send_message")) - sent) / TABLES
    figure = f"{60 / cpu:,.0f} to a core, at {show(cpu)} a minute each"
    limit = f"{MESSAGES_A_MINUTE / sent:,.0f} fill Telegram's rate limit"
    return [Row("Busy tables in one process", figure, limit)]
