"""Release 1 is stopped in mid-game on both platforms, and this code carries on from its data.

Both are real processes with real dice, so nothing here depends on how a roll comes out.
"""

import asyncio
import json
import math
import re
import signal
import sqlite3
import subprocess
from contextlib import closing
from unittest.mock import patch

import pytest

from tests.support import process
from tests.support.process import BotProcess, environment, section

pytestmark = pytest.mark.upgrade

FIRST_CHOICE = "1\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}"
FLOOD = 100
"""Commands in a burst. Release 1 runs about 60 at once, and holds the others."""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
async def test_this_code_carries_on_from_release_1(
    how, release_1, api, synapse, matrix_player, tmp_path
):
    old_command, account = str(release_1.bin / "shotgun-diaries"), synapse.register("Bot")
    config = section("telegram", api.settings) + section("matrix", account.settings)
    async with BotProcess(tmp_path, config) as bot:
        with patch.object(process, "COMMAND", old_command):
            await bot.start()
        game = Game(bot, api, await matrix_player("Bob"))
        await game.link_rooms(account)
        await game.leave_secrets_waiting()
        await game.leave_choices_unused()
        await game.leave_steps_to_undo()
        await game.leave_a_flood_held()
        await bot.stop(how)
        assert rows_in_format_1(bot, "held") > 0
        before, devices = await campaigns(bot, old_command), synapse.devices(account)
        assert_kept(before, await campaigns(bot))

        # With no password, only the stored login can work.
        without_password = config.replace(f'password = "{account.password}"\n', "")
        assert without_password != config
        (bot.folder / "config.toml").write_text(without_password, encoding="utf-8")
        game.outage.times = 0
        await bot.start()
        assert_kept(before["Mall"], (await campaigns(bot))["Mall"])
        await game.check_the_secrets_arrive()
        await game.check_amend_and_undo()
        await game.check_the_choices_work()
        await game.check_the_rooms_are_linked()
        await game.check_the_flood_runs_once()
        assert synapse.devices(account) == devices
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log


class Game:
    """Zed is the ZM. Ann and Cy play on Telegram, and Bob in an encrypted room on Matrix."""

    def __init__(self, bot, api, bob):
        self.bot, self.api, self.bob = bot, api, bob
        self.zed, self.ann, self.cy = api.user("Zed"), api.user("Ann"), api.user("Cy")

    async def new_group(self, title):
        group = self.api.group(title, owner=self.zed)
        await group.next_message()
        return group

    async def link_line(self):
        return re.search(r"link \S+", (await self.zed.ask(self.group, "/link")).text)[0]

    async def supplies(self, title="Mall"):
        return (await campaigns(self.bot))[title]["state"]["supplies"]

    async def link_rooms(self, account):
        self.group, self.room = await self.new_group("Bunker"), await self.bob.create_room(account)
        await self.bob.hear(self.room)
        await self.zed.ask(self.group, "/new booklet Mall")
        await self.bob.ask(self.room, f"!{await self.link_line()}", "is linked")
        await self.ann.ask(self.group, "/join fast Nadia")
        await self.cy.ask(self.group, "/join clever June")
        await self.bob.ask(self.room, "!join strong Rex", "Rex joins")
        await self.zed.ask(self.group, "/begin")
        self.talk = self.ann.say(self.group, "go north")
        self.copy = await self.bob.hear(self.room, "go north")

    async def leave_secrets_waiting(self):
        """Cy has never written to the bot, and Bob does not accept its invitation yet."""
        await self.zed.ask(self.zed.dm, "/infect June")
        await self.zed.ask(self.zed.dm, "/infect Rex")
        await self.api.until(lambda: self.bob.client.invited_rooms, "an invitation")
        await self.api.until(lambda: any(call.refusal for call in self.api.called("send_message")))
        assert self.cy.dm.sent == []

    async def leave_choices_unused(self):
        self.unused_link = await self.link_line()
        self.buttons = await self.cy.ask(self.group, "/risk")
        self.reactions = await self.bob.ask(self.room, "!risk", "Rex:")

    async def leave_steps_to_undo(self):
        await self.zed.ask(self.group, "/fix supplies 50")
        await self.zed.ask(self.group, "/fix supplies 90")
        await self.ann.ask(self.group, "/risk supplies 2: vault the fence")
        await self.bob.hear(self.room, "vault the fence")

    async def leave_a_flood_held(self):
        """In a second campaign, where the bot's replies do not get through, and so wait too."""
        self.flooded = await self.new_group("Cellar")
        for line in ("/new booklet Farm", "/fix supplies 0"):
            await self.zed.ask(self.flooded, line)
        self.outage = self.api.fail("hang", "send_message", chat=self.flooded, times=math.inf)
        for _ in range(FLOOD):
            self.zed.say(self.flooded, "/fix supplies +1")
        await self.api.confirmed()

    async def check_the_secrets_arrive(self):
        self.cy.say(self.cy.dm, "/start")
        await self.cy.dm.next_message("infected")
        assert (await self.bob.hear(await self.bob.accept_invitation(), "infected")).encrypted

    async def check_amend_and_undo(self):
        assert "vault the fence" in (await self.zed.ask(self.group, "/amend supplies 1")).text
        supplies = [await self.supplies()]
        for _ in ("the amendment", "the risk", "the second fix"):
            await self.zed.ask(self.group, "/undo")
            supplies.append(await self.supplies())
        assert supplies == [89, 88, 90, 50]

    async def check_the_choices_work(self):
        assert "someone else" in await self.ann.press(self.buttons, "Roll")
        await self.cy.press(self.buttons, "Roll")
        await self.group.next_message("June")
        await self.bob.react(self.room, self.reactions.id, FIRST_CHOICE)
        await self.group.next_message("Rex")
        # Had either not rolled, these would undo the first fix too.
        for name in ("Rex", "June"):
            assert name in (await self.zed.ask(self.group, "/undo")).text
        assert await self.supplies() == 50

    async def check_the_rooms_are_linked(self):
        self.ann.edit(self.talk, "go south")
        edit = await self.bob.notice(
            self.room, lambda heard: heard.relation.get("event_id") == self.copy.id
        )
        assert "go south" in edit.content["m.new_content"]["body"]
        third = await self.new_group("Roof")
        await self.zed.ask(third, f"/{self.unused_link}")
        await self.bob.ask(self.room, "!roll 1d6 That is all.", "That is all.")
        await self.group.next_message("That is all.")
        await third.next_message("That is all.")

        heard = self.bob.messages(self.room)
        assert all(each.encrypted for each in heard)
        in_room = "\n".join(each.body for each in heard)
        assert (in_room.count("go north"), in_room.count("Rex joins")) == (1, 1)
        assert "infected" not in in_room + self.group.transcript
        assert self.cy.dm.transcript.count("secretly infected") == 1

    async def check_the_flood_runs_once(self):
        """A sender's commands keep their order, so this one comes after all that were held."""
        self.zed.say(self.flooded, "/roll 1d6 The water falls.")
        await self.flooded.next_message("The water falls.")
        assert await self.supplies("Farm") == FLOOD
        told = set(map(int, re.findall(r"\d+", self.flooded.transcript)))
        assert told >= set(range(FLOOD + 1))


async def campaigns(bot, command=process.COMMAND):
    """By title, as `campaigns --json` prints them."""
    line = [command, "campaigns", "--json"]
    printed = await asyncio.to_thread(
        subprocess.check_output, line, cwd=bot.folder, env=environment(bot.folder)
    )
    return {each["title"]: each for each in json.loads(printed)}


def assert_kept(before, after):
    """The JSON may have new keys."""
    if isinstance(before, dict):
        for key, value in before.items():
            assert_kept(value, after[key])
    else:
        assert after == before


def rows_in_format_1(bot, table):
    """Read only, so that the file stays as release 1 left it."""
    address = f"{(bot.data_dir / 'games.sqlite3').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
