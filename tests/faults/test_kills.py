"""SIGKILL at random moments, while commands stream in on Telegram and in an encrypted room."""

import asyncio
import random
import re
import signal
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass

import pytest

from sd_core.runtime.store import Store
from sd_core.runtime.store.database import verify
from tests.support.bot import eventually
from tests.support.bot_api import BotApi
from tests.support.process import BotProcess, section
from tests.support.telegram import begin

OPENING = ("new", "set clock_every off", "join fast Nadia", "begin")
LAST_WORD = "1d977"


@dataclass
class Room:
    """Its player takes numbered risks, and follows each with a diary entry, which is counted."""

    platform: str
    say: object
    transcript: object
    risks: int = 0

    async def play(self):
        self.risks += 1
        await self.say(f"!risk plain job-{self.risks}")
        await self.say("!diary Still here.")

    async def play_until(self, stop, chance):
        while not stop.is_set():
            await self.play()
            await asyncio.sleep(chance.uniform(0, 0.15))

    def told_rolls(self):
        """Each job's number with the dice that the room was shown, as often as it was shown."""
        found = re.findall(r"job-(\d+).*\n([^·\n]*)", self.transcript())
        return [(int(job), tuple(map(int, re.findall(r"\d", dice)))) for job, dice in found]

    def stored(self, store):
        [campaign] = store.sql.column(
            "SELECT campaign FROM rooms WHERE id LIKE ? || ':%'", self.platform
        )
        risks = [e for e in store.history.everything(campaign) if e.kind == "RiskTaken"]
        rolls = [(int(e.fields["description"].removeprefix("job-")), e.dice) for e in risks]
        return rolls, store.campaigns.load(campaign).campaign.survivors[0].entries


@pytest.mark.parametrize("kills", [3, pytest.param(200, marks=pytest.mark.slow)])
async def test_every_command_takes_effect_once_and_is_answered_however_often_the_bot_is_killed(
    kills, tmp_path, synapse, matrix_player
):
    chance, user, ann = random.Random(kills), synapse.register("Bot"), await matrix_player("Ann")
    async with BotApi() as api:
        config = section("telegram", api.settings) + section("matrix", user.settings)
        async with BotProcess(tmp_path, config) as bot:
            began = time.monotonic()
            await bot.start()
            start_up = time.monotonic() - began
            rooms = [telegram_room(api), await matrix_room(ann, user)]
            for room in rooms:
                for line in OPENING:
                    await room.say(f"!{line}")
                await eventually(lambda room=room: "Session 1" in room.transcript())
            for number in range(kills):
                if number % 5 == 1:
                    await bot.start(ready=False)
                    await asyncio.sleep(chance.uniform(0.3, 1) * start_up)
                    await bot.stop(signal.SIGKILL)
                else:
                    await kill_under_load(bot, rooms, chance, running=not number)
                for room in rooms:
                    await room.play()
            await bot.start()
            for room in rooms:
                await room.say(f"!roll {LAST_WORD}")
                await eventually(lambda room=room: LAST_WORD in room.transcript(), 30 + kills)
            assert await bot.stop() == 0

    assert "ERROR" not in bot.log
    verify(bot.data_dir / "games.sqlite3")
    with closing(Store(bot.data_dir)) as store:
        for room in rooms:
            rolls, entries = room.stored(store)
            told, diaries = room.told_rolls(), room.transcript().count("in the diary")
            print(f"{room.platform}: {room.risks} risks, {len(told) - len(rolls)} told again")
            assert [job for job, _ in rolls] == list(range(1, room.risks + 1))
            assert entries == room.risks
            assert set(told) == set(rolls)
            assert diaries >= entries
            if room.platform == "matrix":
                assert (told, diaries) == (rolls, entries)


async def kill_under_load(bot, rooms, chance, *, running):
    if not running:
        await bot.start()
    stop = asyncio.Event()
    async with asyncio.TaskGroup() as load:
        for room in rooms:
            load.create_task(room.play_until(stop, chance))
        await asyncio.sleep(chance.uniform(0, 0.7))
        await bot.stop(signal.SIGKILL)
        stop.set()


def telegram_room(api):
    zed = api.user("Zed")
    group = api.group("Bunker", owner=zed)

    async def say(text):
        zed.say(group, text)

    return Room("telegram", say, lambda: group.transcript)


async def matrix_room(ann, user):
    room = await ann.create_room(user)
    await ann.hear(room)

    def transcript():
        return "\n".join(m.body for m in ann.messages(room) if "m.new_content" not in m.content)

    return Room("matrix", lambda text: ann.say(room, text), transcript)


@pytest.mark.long
async def test_a_kill_between_the_pieces_of_a_post_loses_none(bot, api, zed, group):
    await bot.start()
    await begin(group, zed, {api.user("Ann"): "fast Nadia"})
    zed.say(group, "/narrate Marmalade " + "and the rain " * 310)
    await api.confirmed()
    zed.say(group, "Quince")
    bot.process.kill()
    await bot.ended()
    await bot.start()
    await api.confirmed()
    with closing(sqlite3.connect(bot.data_dir / "games.sqlite3")) as database:
        entries = [str(row) for row in database.execute("SELECT * FROM history")]
    assert ["Marmalade" in entry for entry in entries if "Quince" in entry] == [True]
