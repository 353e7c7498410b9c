"""A command reads the file that came with it. The file is fetched outside the step."""

import asyncio
from contextlib import closing

import pytest

from sd_core import api
from sd_core.ports import Attachment, RetryLater, Undeliverable
from sd_core.runtime.app.config import make_config
from sd_core.runtime.inbound.holding import fetching
from sd_core.testing import Table
from tests.support import chats
from tests.support.bot import eventually


@api.command("read", "[TEXT]", who=api.Who.ZM)
def read(step, text):
    step.campaign.supplies += 1
    file = step.attached(2000, lambda document: document)
    step.answer(f"{file.name} says {file.content.decode()} {text}".strip() if file else "No file.")


READER = api.Variant(
    name="reader", about="Reads files.", commands=[read], wording={"commands.read": "Read a file"}
)


@pytest.fixture
def reading(tmp_path):
    with closing(Table(tmp_path, rules=[READER])) as table:
        table.begin("reader", ann="fast Nadia")
        yield table


@pytest.fixture
async def bot(tmp_path, monkeypatch):
    monkeypatch.setattr(
        chats, "load_config", lambda path: make_config({}, path, more_rules=[READER])
    )
    bot = chats.TwoChats(tmp_path)
    await bot.start()
    for line in "/new", "/rules on reader":
        await bot.red.ask("zed", line)
    yield bot
    await bot.stop()


async def heard(chat, words):
    return await eventually(lambda: any(words in text for text in chat.texts()), patience=10)


def test_a_command_reads_its_file_and_takes_effect_once(reading, tmp_path):
    (path := tmp_path / "a.txt").write_text("hello")
    assert "a.txt says hello" in reading.say("zed", "/read", file=path).text
    assert reading.campaign.supplies == 1
    assert "No file." in reading.say("zed", "/read").text


def test_a_file_over_the_limit_is_refused(reading, tmp_path):
    (path := tmp_path / "a.txt").write_text("x" * 2001)
    refused = reading.say("zed", "/read", file=path)
    assert (refused.ok, reading.campaign.supplies) == (False, 0)
    assert "too large. I take up to 2 KB" in refused.text


async def test_a_reply_reads_the_file_that_it_replies_to(bot):
    bot.red.files["a"] = b"hello"
    await bot.red.say("zed", "/read", replied_attachment=Attachment("file", "a.txt", "a"))
    await heard(bot.red, "a.txt says hello")


@pytest.mark.parametrize(
    ("who", "size", "answer"), [("zed", 5_000_000, "too large"), ("ann", 5, "Zed")]
)
async def test_nothing_is_fetched_for_a_refusal(bot, who, size, answer):
    bot.red.faults["download"] = asyncio.Event()
    file = Attachment("file", "a.txt", "a", size=size)
    assert answer in (await bot.red.ask(who, "/read", attachment=file)).text
    assert bot.red.accepted is False


@pytest.mark.parametrize("fault", [Undeliverable(), RetryLater(), KeyError(), asyncio.Event()])
async def test_a_file_that_cannot_be_fetched_is_said_to_be_missing(bot, fault, monkeypatch):
    monkeypatch.setattr(fetching, "LONGEST_DOWNLOAD", 0.05)
    bot.red.faults["download"] = fault
    await bot.red.share("zed", "a.txt", b"hello", "/read")
    await heard(bot.red, "That file is missing")


async def test_others_play_on_and_the_senders_own_commands_keep_their_order(bot):
    red = bot.red
    red.faults["download"] = arrives = asyncio.Event()
    await red.share("zed", "a.txt", b"hello", "/read")
    await red.say("zed", "/fix supplies 5")
    assert "Nadia" in (await red.ask("ann", "/join fast Nadia")).text
    arrives.set()
    await eventually(lambda: not bot.store.held.addresses())
    assert bot.state("red:#table")["supplies"] == 5


async def test_a_slow_file_steps_aside_for_its_senders_next_command(bot, monkeypatch):
    monkeypatch.setattr(fetching, "PATIENCE", 0.05)
    bot.red.faults["download"] = arrives = asyncio.Event()
    await bot.red.share("zed", "a.txt", b"hello", "/read")
    await bot.red.ask("zed", "/status")
    arrives.set()
    await heard(bot.red, "a.txt says hello")


async def test_a_restart_during_the_download_loses_nothing(bot):
    bot.red.faults["download"] = asyncio.Event()
    await bot.red.share("zed", "a.txt", b"hello", "/read")
    await bot.stop()
    bot.red.faults.clear()
    await bot.start()
    await heard(bot.red, "a.txt says hello")
    assert bot.state("red:#table")["supplies"] == 1


async def test_an_edit_and_a_deletion_reach_a_message_that_waits_for_its_file(bot):
    red = bot.red
    red.faults["download"] = arrives = asyncio.Event()
    await red.remove(await red.share("zed", "a.txt", b"first", "/read"))
    await red.change("zed", await red.share("zed", "b.txt", b"second", "/read"), "/read again")
    arrives.set()
    await heard(red, "b.txt says second again")
    assert bot.state("red:#table")["supplies"] == 1
