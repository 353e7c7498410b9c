"""The running bot makes each file in a process, which can fail or hang without harm."""

import asyncio
import multiprocessing
import subprocess
import sys

import pytest

from sd_core.runtime.app import host
from sd_core.runtime.system import watchdog
from sd_core.runtime.system.lock import is_in_use
from tests.support.bot import eventually
from tests.support.chats import TwoChats
from tests.support.plugins import plugin  # noqa: F401

MAPS = """
import os
from sd_core.api import Document, Variant, When, Who, command, hookimpl

@command("map", "HOW", who=Who.ANYONE, when=When.CAMPAIGN)
def send(step, text):
    step.send_file("map", "The map.", [text])

@hookimpl
def variants(config):
    def draw(chronicle):
        [how] = chronicle.options
        while how == "hang":
            try:
                sum(range(10**6))
            except BaseException:
                pass
        if how == "die":
            os._exit(9)
        if how == "raise":
            raise ValueError(how + " a secret")
        return Document("map.txt", "text/plain", config.get("ink", "black").encode())

    wording = {"commands.map": "A map."}
    files = {"map": draw}
    return [Variant(name="maps", about="Maps.", commands=[send], files=files, wording=wording)]
"""
KILLED = """
import asyncio, sys, time
from pathlib import Path
from sd_core.runtime.system.lock import sole_use_of
from sd_core.runtime.system.processes import in_process

def work():
    print("working", flush=True)
    time.sleep(30)

with sole_use_of(folder := Path(sys.argv[1])):
    asyncio.run(in_process(work, 60, folder))
"""


@pytest.fixture
async def bot(tmp_path, plugin):  # noqa: F811
    plugin("maps", MAPS)
    bot = TwoChats(tmp_path)
    await bot.start()
    await bot.begin()
    await bot.red.say("zed", "/rules on maps")
    yield bot
    await bot.stop()


async def drawn(bot):
    def files():
        return [post.parcel.file for post in bot.red.posts["#table"] if post.parcel.file]

    before = len(files())
    await bot.red.say("ann", "/map well")
    return (await eventually(lambda: files()[before:]))[0].content


async def test_a_file_is_made_by_the_configuration_in_force(bot, monkeypatch):
    # The two chats are in no section of the file.
    monkeypatch.setattr(host, "_require_platform", lambda config: None)
    assert await drawn(bot) == b"black"
    bot.config_path.write_text(bot.config_path.read_text() + '\n[maps]\nink = "red"\n')
    assert await drawn(bot) == b"black"
    bot.host.reload()
    bot.config_path.write_text("[broken")
    assert await drawn(bot) == b"red"


@pytest.mark.parametrize(
    ("how", "logged"), [("hang", "took more than"), ("die", "status 9"), ("raise", "ValueError")]
)
async def test_a_file_that_fails_is_logged_and_leaves_no_process(
    bot, how, logged, caplog, monkeypatch
):
    monkeypatch.setattr(watchdog, "LONGEST_STEP", 1.0 if how == "hang" else 30.0)
    await bot.red.say("ann", f"/map {how}")
    await eventually(lambda: "The file map of the rule maps failed" in caplog.text)
    assert logged in caplog.text
    assert "raise a secret" not in caplog.text
    assert not multiprocessing.active_children()
    monkeypatch.setattr(watchdog, "LONGEST_STEP", 30.0)
    assert await drawn(bot) == b"black"


async def test_a_bot_that_stops_ends_the_file_that_it_was_making(bot):
    await bot.red.say("ann", "/map hang")
    await eventually(multiprocessing.active_children)
    await bot.stop()
    assert not multiprocessing.active_children()


def test_a_bot_that_is_killed_leaves_no_child_to_hold_its_lock(tmp_path):
    with subprocess.Popen([sys.executable, "-c", KILLED, tmp_path], stdout=subprocess.PIPE) as bot:
        assert bot.stdout.readline() == b"working\n"
        assert is_in_use(tmp_path)
        bot.kill()
    asyncio.run(eventually(lambda: not is_in_use(tmp_path), patience=10))
