"""The previous release is stopped in mid-game on both platforms, and this code carries on.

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
HELD, FETCHED_AHEAD = 90, 100
"""Two bursts. The release runs some 60 commands at once, and stores a full page unread."""
FLOOD = HELD + FETCHED_AHEAD


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
async def test_this_code_carries_on_from_the_release(
    how, release, api, synapse, matrix_player, tmp_path
):
    old_command, account = str(release.bin / "shotgun-diaries"), synapse.register("Bot")
    config = section("telegram", api.settings) + section("matrix", account.settings)
    async with BotProcess(tmp_path, config) as bot:
        with patch.object(process, "COMMAND", old_command):
            await bot.start()
        game = Game(bot, api, await matrix_player("Bob"), await matrix_player("Eve"))
        await game.link_rooms(account)
        await game.start_solo_games(account)
        await game.leave_secrets_waiting()
        await game.leave_choices_unused()
        await game.leave_steps_to_undo()
        await game.leave_a_flood_held()
        await bot.stop(how)
        assert stored_rows(bot, "held") > 0
        before, devices = await campaigns(bot, old_command), synapse.devices(account)
        assert_kept(before, await campaigns(bot))

        # With no password, only the stored login can work.
        without_password = config.replace(f'password = "{account.password}"\n', "")
        assert without_password != config
        (bot.folder / "config.toml").write_text(without_password, encoding="utf-8")
        game.outage.times = 0
        await bot.start()
        del before["Farm"]
        assert_kept(before, await campaigns(bot))
        await game.check_the_solo_games_go_on()
        await game.check_the_secrets_arrive()
        await game.check_amend_and_undo()
        await game.check_the_choices_work()
        await game.check_the_rooms_are_linked()
        await game.check_the_flood_runs_once()
        assert synapse.devices(account) == devices
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log


class Game:
    """Zed is the ZM. Ann and Cy play on Telegram, and Bob in an encrypted room on Matrix.

    Ann also has a solo game, and Eve on Matrix has no other.
    """

    def __init__(self, bot, api, bob, eve):
        self.bot, self.api, self.bob, self.eve = bot, api, bob, eve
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

    async def start_solo_games(self, account):
        """Each is left at its first scene. Ann goes on to play in the group."""
        await self.ann.ask(self.ann.dm, "/new Attic")
        await self.ann.ask(self.ann.dm, "/join fast Imke")
        await self.ann.ask(self.ann.dm, "/begin")
        self.scene = await self.ann.ask(self.ann.dm, "/scenario high water")
        self.chat = await self.eve.create_room(account, direct=True)
        await self.eve.hear(self.chat)
        await self.eve.ask(self.chat, "!new Barge", "Zombie Master")
        await self.eve.ask(self.chat, "!join strong Tobias", "Tobias joins")
        await self.eve.ask(self.chat, "!begin", "Which story?")
        self.numbered = await self.eve.ask(self.chat, "!scenario high water", "%")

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
        for burst in (HELD, FETCHED_AHEAD):
            for _ in range(burst):
                self.zed.say(self.flooded, "/fix supplies +1")
            await self.api.confirmed()

    async def check_the_solo_games_go_on(self):
        """With no question about which campaign is meant. A rewritten card is first shown anew."""
        assert "Imke (Ann)" in (await self.ann.ask(self.ann.dm, "/status")).text
        await self.ann.press(self.scene, next(iter(self.scene.buttons)))
        again = await self.ann.dm.next_message("%")
        await self.ann.press(again, next(iter(again.buttons)))
        await self.ann.dm.next_message("▸ ")
        assert "Tobias (Eve)" in (await self.eve.ask(self.chat, "!status")).body
        await self.eve.react(self.chat, self.numbered.id, FIRST_CHOICE)
        await self.eve.react(self.chat, (await self.eve.hear(self.chat, "%")).id, FIRST_CHOICE)
        await self.eve.hear(self.chat, "▸ ")
        assert "Imke" not in self.group.transcript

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
        for milestone in (*(f"(was {n})" for n in range(40, FLOOD, 40)), "The water falls."):
            await self.flooded.next_message(milestone)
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


def stored_rows(bot, table):
    """Read only, so that the file stays as the release left it."""
    address = f"{(bot.data_dir / 'games.sqlite3').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
