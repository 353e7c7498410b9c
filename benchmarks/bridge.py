"""Six players across an encrypted room and a group, under both platforms' default rate limits.

For two minutes, three players and the ZM speak at random moments on Telegram, and three players on
Matrix.
"""

import asyncio
import re
from contextlib import AsyncExitStack
from random import Random
from time import perf_counter

from benchmarks.figures import Row, show, spread, verdict
from benchmarks.games import SURVIVORS
from benchmarks.processes import real_bot
from tests.support.bot_api import BotApi
from tests.support.synapse import Player, Synapse
from tests.support.telegram import welcomed

MINUTES, LINES, COMMANDS = 2, 30, 6
DRAINING = 30
_TAG = re.compile(r"(?:line|try)#\d+")


def schedule():
    """Moments, each with a tag and a player's number. They fall at random, and so in clusters."""
    chance = Random(0)
    kinds = [
        (minute, kind)
        for minute in range(MINUTES)
        for kind in ["line"] * LINES + ["try"] * COMMANDS
    ]
    return sorted(
        (60 * (minute + chance.random()), f"{kind}#{number}", chance.randrange(6))
        for number, (minute, kind) in enumerate(kinds)
    )


class Table:
    """The first three players are on Telegram, as is the ZM, and the others on Matrix."""

    def __init__(self, players):
        self.players = players
        self.said, self.heard = {}, {}
        """When each tag was said, and when heard, by tag and the side that should hear it."""

    async def open(self, api, account):
        zed, host = api.user("Zed"), self.players[3]
        self.group = await welcomed(api.group("Bunker", owner=zed))
        self.room = await host.create_room(account, *self.players[4:])
        await zed.ask(zed.dm, "/roll")
        await zed.ask(self.group, "/new")
        code = re.search(r"/link (\S+)", (await zed.ask(self.group, "/link")).text)[1]
        await host.ask(self.room, f"!link {code}", "is linked")
        for number, survivor in enumerate([*SURVIVORS, "fast Kit"]):
            await self.say(number, f"!join {survivor}")
        await self.group.next_message("Kit joins")
        await zed.ask(self.group, "/begin")
        await host.hear(self.room, "Session 1")

    async def say(self, number, text):
        if number < 3:
            self.players[number].say(self.group, text)
        else:
            await self.players[number].say(self.room, text)

    async def play(self):
        start = perf_counter()
        for moment, tag, number in schedule():
            await asyncio.sleep(start + moment - perf_counter())
            is_talk = tag.startswith("line")
            for side in ["matrix" if number < 3 else "telegram"] if is_talk else self._texts():
                self.said[tag, side] = perf_counter()
            await self.say(number, f"We should go on, {tag}" if is_talk else f"!risk {tag}")
        end = perf_counter() + DRAINING
        while self.said.keys() - self.heard.keys() and perf_counter() < end:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async def watch(self):
        while True:
            for side, text in self._texts().items():
                for tag in _TAG.findall(text):
                    self.heard.setdefault((tag, side), perf_counter())
            await asyncio.sleep(0.02)

    def waits(self, kind):
        heard = (key for key in self.said if key in self.heard and key[0].startswith(kind))
        return [self.heard[key] - self.said[key] for key in heard]

    def _texts(self):
        messages = self.players[3].messages(self.room)
        from_bot = (each.body for each in messages if each.sender.startswith("@bot"))
        return {"telegram": self.group.transcript, "matrix": "\n".join(from_bot)}


async def measure(folder):
    async with AsyncExitStack() as stack:
        synapse, enter = stack.enter_context(Synapse(folder / "synapse")), stack.enter_async_context
        api, account = await enter(BotApi(pace=1)), synapse.register("Bot", limited=True)
        await enter(real_bot(folder / "bot", telegram=api.settings, matrix=account.settings))
        on_matrix = [await enter(Player(synapse.register(name))) for name in ("Di", "Ed", "Flo")]
        table = Table([*map(api.user, ("Ann", "Bob", "Cy")), *on_matrix])
        await table.open(api, account)
        stack.callback(asyncio.create_task(table.watch()).cancel)
        await table.play()
    lost, replies, talk = table.said.keys() - table.heard.keys(), *map(table.waits, ("try", "line"))
    first, last = max(talk[:LINES]), max(talk[-LINES:])
    return [
        Row(
            f"Bridge, {LINES} lines and {COMMANDS} commands a minute",
            f"{len(lost)} of {len(table.said)} lost",
            target="none",
            met=verdict(not lost),
        ),
        Row(
            "Its game replies, in both rooms",
            spread(replies),
            comparison=f"longest {show(max(replies))}",
            target="6 s",
            met=verdict(max(replies) <= 6),
        ),
        Row(
            "Its backlog: talk's longest wait",
            f"{show(last)} in the last minute",
            f"{show(first)} in the first",
            target="flat, within one 5 s turn",
            met=verdict(last <= first + 5),
        ),
    ]
