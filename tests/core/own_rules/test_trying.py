"""`/rules try`, and own rules in the running bot, where files and trials are other processes."""

import asyncio
import os

import pytest

from sd_core.ports import Attachment
from sd_core.runtime.outbound import documents
from sd_core.simulation import trial
from sd_director.deck import own
from tests.core.own_rules.texts import STARVING
from tests.support import chats
from tests.support.bot import eventually

DOOM = """[[doom.triggers]]
on = "tick"
do = "kill"
[[doom.triggers]]
on = "tick"
if = { day = "900+" }
say = "Never."
"""


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(trial, "GAMES", 3)


@pytest.fixture
async def bot(tmp_path):
    bot = chats.TwoChats(tmp_path)
    await bot.start()
    await bot.red.ask("zed", "/new")
    yield bot
    await bot.stop()


async def heard(chat, words):
    return await eventually(lambda: any(words in text for text in chat.texts()), patience=30)


@pytest.mark.long
def test_a_trial_tells_the_share_rescued_and_how_often_each_part_fired(game):
    game.say("zed", f"/rules add {DOOM}")
    before = game.campaign
    said = game.press("zed", "/rules try doom").text
    assert said.index("I have begun") < said.index("With doom, 0% of the survivors were rescued")
    assert "Without it, 0%" not in said
    assert "in 3 games" in said
    assert "triggers[1] never fired" in said
    assert game.campaign == before


@pytest.mark.long
def test_a_rule_that_is_off_can_be_tried_but_no_base_ruleset(game):
    assert "With hunger" in game.say("zed", "/rules try hunger").text
    assert "can't be tried" in game.say("zed", "/rules try forum").text


def test_a_slow_trial_tells_how_far_it_came(game, monkeypatch):
    monkeypatch.setattr(trial, "LONGEST", 0)
    assert "1 game each way" in game.say("zed", "/rules try hunger").text


async def test_trials_run_one_at_a_time_while_the_bot_answers(bot, tmp_path, monkeypatch):
    def wait_for_the_word(registry, campaign, texts, name):
        (tmp_path / f"{name}.begun").write_text(str(os.getpid()))
        while not (tmp_path / "go").exists():
            os.sched_yield()
        return f"Tried {name}."

    monkeypatch.setattr(documents, "trial", wait_for_the_word)
    await bot.blue.ask("yan", "/new")
    assert "I have begun" in (await bot.red.ask("zed", "/rules try hunger")).text
    await eventually((tmp_path / "hunger.begun").exists, patience=30)
    assert "I have begun" in (await bot.blue.ask("yan", "/rules try ammo")).text
    assert "Rules" in (await bot.red.ask("zed", "/rules")).text
    await asyncio.sleep(0.2)
    assert not (tmp_path / "ammo.begun").exists()
    (tmp_path / "go").touch()
    await heard(bot.red, "Tried hunger.")
    await heard(bot.blue, "Tried ammo.")
    assert (tmp_path / "ammo.begun").read_text() != str(os.getpid())


async def test_a_trial_that_fails_says_so(bot, monkeypatch):
    monkeypatch.setattr(documents, "trial", lambda *_: 1 / 0)
    await bot.red.ask("zed", "/rules try hunger")
    await heard(bot.red, "The trial could not be finished")


@pytest.mark.long
async def test_a_file_is_attached_or_replied_to(bot):
    await bot.red.share("zed", "a.toml", b"[a]\nb = c", "/rules add")
    await heard(bot.red, "line 2")
    bot.red.files["b"] = STARVING.encode()
    await bot.red.say("zed", "/rules add", replied_attachment=Attachment("file", "b.toml", "b"))
    await heard(bot.red, "Added, and on: starving")
    await bot.red.say("zed", "/rules try starving")
    await heard(bot.red, "With starving")


async def test_a_deck_is_compiled_in_another_process_and_never_again(bot, tmp_path, monkeypatch):
    def noting(*arguments):
        with (tmp_path / "readers").open("a") as readers:
            print(os.getpid(), file=readers)
        return read_tables(*arguments)

    read_tables = own.read_tables
    monkeypatch.setattr(own, "read_tables", noting)
    await bot.red.share("zed", "fog.toml", b'[prompts]\nmine = "Why?"', "/rules add")
    await heard(bot.red, "Added, and on: fog")
    for line in ("/rules off fog", f"/rules add {STARVING}", "/rules on fog"):
        await bot.red.ask("zed", line)
    [reader] = (tmp_path / "readers").read_text().split()
    assert int(reader) != os.getpid()


@pytest.mark.long
def test_a_trial_plays_with_the_campaigns_settings(game, monkeypatch):
    monkeypatch.setattr(trial, "GAMES", 1)
    rule = '[[a.triggers]]\non = "shelter"\nif.hits = "10+"\nsay = "A fortress."'
    game.say("zed", f"/rules add {rule}")
    assert "never fired" in game.say("zed", "/rules try a").text
    game.say("zed", "/set shelter_target 2")
    assert "in 1 game." in game.say("zed", "/rules try a").text


@pytest.mark.long
def test_a_deck_can_be_tried(game):
    game.say("zed", '/rules add [prompts]\nmine = "What did it cost you?"')
    said = game.say("zed", "/rules try deck").text
    assert "3 games each way" in said
    assert "could not be played" not in said
