"""Command to reply in an encrypted room on a real Synapse, and memory, beside an echo bot.

The server has no rate limits, and the time is taken at the player's client. Most of it is
Synapse's, so the bots' own processor time is given too.
"""

import asyncio
from statistics import median
from time import perf_counter

from benchmarks.figures import Row, ratio, show
from benchmarks.processes import cpu_seconds, echo_bot, memory, real_bot
from tests.support.synapse import Player, Synapse

ROUNDS, WARMING = 100, 5


async def reply_time(player, room, process):
    """Also the bot's processor time."""
    start, cpu = perf_counter(), cpu_seconds(process)
    await player.ask(room, "!risk climb the fence", "climb the fence")
    figures = perf_counter() - start, cpu_seconds(process) - cpu
    await asyncio.sleep(0.25)
    return figures


async def measure(folder):
    with Synapse(folder / "synapse") as synapse:
        ours, bare = synapse.register("Bot"), synapse.register("Echo")
        async with (
            real_bot(folder / "bot", matrix=ours.settings) as bot,
            echo_bot("matrix", bare.homeserver, bare.id, bare.password, folder) as echo,
            Player(synapse.register("Ann")) as ann,
        ):
            async with Player(synapse.register("Zed")) as zed:
                room, other = [await zed.create_room(each, ann) for each in (ours, bare)]
                await zed.ask(await zed.create_room(ours, direct=True), "!roll", "1d6")
                await zed.ask(room, "!new", "new campaign")
                await ann.ask(room, "!join fast Nadia", "Nadia joins")
                await zed.ask(room, "!begin", "Session 1")
            rounds = [
                (*await reply_time(ann, room, bot), *await reply_time(ann, other, echo))
                for _ in range(WARMING + ROUNDS)
            ]
            times, cpu, bare_times, bare_cpu = zip(*rounds[WARMING:], strict=True)
            own = show(median(cpu)), f"{show(median(bare_cpu))}, echo bot"
            return [
                ratio("Command to reply, encrypted room", times, bare_times, "echo bot", most=1.2),
                Row("The bot's own processor time in that", *own),
                memory("Matrix", bot, echo),
            ]
