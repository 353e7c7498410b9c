"""What ten typed risks cost a Matrix room, under a default Synapse's rate limit.

Reactions and edits count too.
"""

import asyncio
from time import perf_counter

from benchmarks.figures import Row, show, verdict
from benchmarks.processes import real_bot
from tests.support.synapse import Player, Synapse

RISKS, BOARD_EDITS = 10, 1
# The default limit takes 50 seconds to allow a whole burst again, and the board may wait a minute.
REST = 65
SECONDS_PER_RISK = 3


async def risk(player, room, number):
    start = perf_counter()
    reply = await player.ask(room, f"!risk climb wall {number}", f"wall {number}")
    return perf_counter() - start, "Nadia fails" in reply.body


async def play(bot, zed, ann):
    """The bot's events for the risks, with reactions and edits; the longest wait; the failures."""
    room = await zed.create_room(bot, ann)
    await zed.set_power(room, bot, 50)
    await zed.ask(room, "!new", "new campaign")
    await ann.ask(room, "!join fast Nadia", "Nadia joins")
    await zed.ask(room, "!begin", "Session 1")
    await risk(ann, room, 0)
    await ann.notice(room, lambda heard: heard.type == "m.room.pinned_events")
    await asyncio.sleep(REST)
    before, rolls = len(ann.events[room]), []
    for number in range(1, RISKS + 1):
        rolls.append(await risk(ann, room, number))
        await asyncio.sleep(SECONDS_PER_RISK)
    await asyncio.sleep(REST)
    events = sum(heard.sender == bot.id for heard in ann.events[room][before:])
    return events, max(wait for wait, _ in rolls), sum(failed for _, failed in rolls)


async def measure(folder):
    with Synapse(folder / "synapse") as synapse:
        bot = synapse.register("Bot", limited=True)
        async with (
            real_bot(folder / "bot", matrix=bot.settings),
            Player(synapse.register("Zed")) as zed,
            Player(synapse.register("Ann")) as ann,
        ):
            events, slowest, failures = await play(bot, zed, ann)
    return [
        Row(
            "The bot's events for ten typed risks, Matrix",
            f"{events}, with {failures} failures (slowest reply {show(slowest)})",
            f"{RISKS}, one for each roll",
            f"{events / RISKS:.2f}×",
            f"{RISKS + BOARD_EDITS}, and a ping for each failure",
            verdict(events <= RISKS + BOARD_EDITS + failures),
        )
    ]
