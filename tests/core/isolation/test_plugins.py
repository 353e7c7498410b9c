"""Whatever a plugin does wrong costs one step."""

import asyncio
import sqlite3
import sys
from contextlib import suppress
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from sd_core.api import (
    TABLE,
    Call,
    Choice,
    Died,
    Refusal,
    Report,
    Slot,
    Variant,
    command,
    hookimpl,
)
from sd_core.runtime.app import plugins
from sd_core.runtime.system import watchdog
from tests.support.bot_api import BotApi
from tests.support.lines import game_of
from tests.support.plugins import install
from tests.support.process import BotProcess, section
from tests.support.telegram import welcomed


@dataclass
class Dial:
    station: int = 0


DIAL = Slot("radio", Dial)


@pytest.fixture
def playing(make_table, monkeypatch):
    """A game with the rule `radio`. Its hooks do nothing until the game has begun."""

    def start(run=None, **hooks):
        begun = []
        marked = {name: hookimpl(_only_if(begun, hook)) for name, hook in hooks.items()}
        radio = Variant(
            name="radio",
            about="A rule.",
            commands=[command("tune")(run)] if run else [],
            hooks=[SimpleNamespace(**marked)],
            wording={"radio.static": "Only static."},
        )
        table = make_table(rules=[radio])
        table.begin("radio", supplies=3, ann="fast Nadia")
        begun.append(True)
        table.forgiving = True
        monkeypatch.setattr(watchdog, "LONGEST_STEP", 0.5)
        return table

    return start


def _only_if(begun, hook):
    def parse(text):
        return hook(text) if begun else None

    def other(step):
        return hook(step) if begun else None

    return parse if hook.__code__.co_varnames[0] == "text" else other


def spin(step):
    while True:
        with suppress(Exception):
            sum(range(1000))


def spin_again_when_stopped(step):
    with suppress(BaseException):
        spin(step)
    spin(step)


def recurse(step):
    recurse(step)


def cancel(step):
    raise asyncio.CancelledError


def query(step):
    sqlite3.connect(":memory:").execute("SELECT * FROM stations")


def refuse(step):
    raise Refusal("radio.static")


FAULTS = {
    "half a supply": lambda step: setattr(step.campaign, "supplies", step.campaign.supplies / 2),
    "a Fear of 1.5": lambda step: setattr(step.campaign.survivors[0], "fear", 1.5),
    "no clock": lambda step: setattr(step.campaign, "clock", None),
    "a survivor who is not there": lambda step: step.campaign.deaths.append(9),
    "a wrong slot": lambda step: setattr(step.slot(DIAL), "station", 98.5),
    "a wrong event": lambda step: step.emit(Died(1, None), Report("Gone."), to=TABLE),
    "a wrong choice": lambda step: step.answer("Pick.", [Choice("One", "/status", use="often")]),
    "its own database": query,
    "exit": lambda step: sys.exit(),
    "cancellation": cancel,
    "recursion": recurse,
    "a loop": spin,
    "a loop after one that was stopped": spin_again_when_stopped,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_its_rule_and_changes_nothing(playing, fault, caplog):
    table = playing(lambda step, text: FAULTS[fault](step))
    before = game_of(table)
    heard = table.say("ann", "/tune")
    assert (heard.ok, "radio" in heard.text, "radio" in caplog.text) == (False, True, True)
    assert ("too long" in heard.text) == fault.startswith("a loop")
    table.restart()
    assert table.say("ann", "/status").ok
    assert game_of(table) == before


@pytest.mark.parametrize(
    ("hook", "fault"),
    [
        ("parse", lambda text: "rules"),
        ("parse", lambda text: Call(7, None)),
        ("parse", lambda text: Call("status", "")),
        ("parse", lambda text: sys.exit()),
        ("take_over", lambda step: True),
        ("after", refuse),
        ("react", refuse),
        ("react", spin),
        ("react", FAULTS["no clock"]),
        ("offers", lambda step: [7]),
        ("footer", lambda step: sys.exit()),
    ],
)
def test_a_rule_can_always_be_turned_off(playing, hook, fault):
    table = playing(**{hook: fault})
    assert table.say("zed", "/rules off radio").ok
    assert "radio" not in table.campaign.rules


@pytest.mark.parametrize("fault", [lambda text: 7, lambda text: sys.exit(), lambda text: spin(0)])
def test_a_parser_that_fails_is_passed_over_and_named(playing, fault, caplog):
    assert playing(parse=fault).say("ann", "/status").ok
    assert "rule radio" in caplog.text


@pytest.mark.parametrize("hook", ["make_pool", "offers"])
def test_a_result_of_the_wrong_type_names_its_rule(playing, hook):
    heard = playing(**{hook: lambda step: 7}).say("ann", "/risk run")
    assert (heard.ok, "radio" in heard.text) == (False, True)


@pytest.mark.parametrize("fault", [spin, lambda step: sys.exit()])
def test_a_board_that_fails_is_left_out(playing, fault, caplog):
    assert playing(status_lines=fault).board() == ""
    assert "rule radio" in caplog.text


def test_a_fault_at_a_deadline_is_told_and_the_clock_goes_on(playing):
    table = playing(deadline=FAULTS["exit"])
    assert "radio" in table.wait("10m").text
    table.say("zed", "/rules off radio")
    day = table.campaign.day
    table.wait("10m")
    assert table.campaign.day == day + 1


@pytest.mark.parametrize("hook", ["after", "footer"])
def test_a_refusal_at_the_end_of_a_step_refuses_all_of_it(playing, hook, caplog):
    table = playing(**{hook: lambda step: step.campaign.supplies == 9 and refuse(step)})
    heard = table.say("zed", "/fix supplies 9")
    assert (heard.ok, heard.text, table.campaign.supplies) == (False, "Only static.", 3)
    assert "failed" not in caplog.text


def test_a_refusal_after_a_deadline_is_told_and_after_talk_not_at_all(playing):
    table = playing(after=refuse)
    assert not table.say("ann", "Anyone there?").sent
    assert (table.wait("10m").text, table.campaign.day) == ("Only static.", 1)


def test_a_step_sends_a_bounded_text_however_much_a_rule_says(playing):
    table = playing(lambda step, text: step.answer("Static. " * 500_000))
    assert 20_000 < len(table.say("ann", "/tune").text) < 250_000


DEADLY = """
import os
from sd_core.api import Variant, command, hookimpl

@command("tune")
def tune(step, text):
    os._exit(3)

@hookimpl
def variants():
    return [Variant(name="radio", about="A rule.", commands=[tune])]
"""


@pytest.mark.long
async def test_a_command_that_has_killed_the_bot_twice_is_set_aside(tmp_path, monkeypatch):
    install(site := tmp_path / "site", plugins.VARIANTS, "radio", "radio")
    (site / "radio.py").write_text(DEADLY)
    monkeypatch.setenv("PYTHONPATH", str(site))
    async with BotApi() as api, BotProcess(tmp_path, section("telegram", api.settings)) as bot:
        await bot.start()
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        await zed.ask(group, "/new")
        await zed.ask(group, "/rules on radio")
        zed.say(group, "/tune")
        assert await bot.ended() == 3
        await bot.start(ready=False)
        assert await bot.ended() == 3
        await bot.start()
        await group.next_message("set it aside")
        assert "1d6" in (await zed.ask(group, "/roll")).text
        assert await bot.stop() == 0
