"""A clash is refused, naming both sides. A campaign that an upgrade gives one plays on."""

import signal
from contextlib import closing

import pytest

from sd_core.api import Problem, Setting, Variant, command
from sd_core.runtime.app import config
from sd_core.runtime.app.config import make_config
from sd_core.testing import Table
from tests.support.bot_api import BotApi
from tests.support.process import BotProcess, section
from tests.support.telegram import welcomed

RADIO = """
from dataclasses import dataclass
from sd_core.api import *

@dataclass
class Dial:
    turns: int = 0

@command("jot")
def jot(step, text):
    step.answer("The plugin's own.")

@command("tune")
def tune(step, text):
    step.slot(Slot("radio", Dial)).turns += 1
    step.answer(f"Turn {step.slot(Slot('radio', Dial)).turns}.")

@hookimpl
def variants():
    settings = [Setting("depth", False)]
    return [Variant(name="radio", about="A radio.", commands=[jot, tune], settings=settings)]
"""
DEPTH = Setting("depth", 3, "number", 0, 9)
NEWER = Variant(
    name="newer",
    about="",
    commands=[command("jot")(lambda step, text: step.answer(f"Depth {step.setting(DEPTH)}."))],
    settings=[DEPTH],
)
CLASH = 'The rule "radio" claims the command /jot, which the bot\'s own "newer" has.'


@pytest.fixture
def open_table(admin, tmp_path):
    (tmp_path / "config.toml").write_text('data_dir = "data"\n')
    return lambda: closing(Table(tmp_path / "data"))


@pytest.fixture
def stored(plugin, open_table):
    """The id of a campaign with the rule `radio`. Another room has one without."""
    plugin("radio", RADIO)
    with open_table() as table:
        table.begin("radio", ann="fast Nadia")
        assert table.say("ann", "/tune").text == "Turn 1."
        assert table.say("zed", "/set depth on").ok
        campaign = table.campaign.id
        assert table.say("zed", "/new", room="attic").ok
        return campaign


@pytest.fixture
def upgrade(monkeypatch):
    """Gives the bot a command and a setting that the plugin had first."""
    return lambda: monkeypatch.setattr(config, "ALWAYS_ON", (*config.ALWAYS_ON, NEWER))


def test_a_name_that_the_game_has_is_refused(make_table):
    rule = Variant(name="plugin", about="", commands=[command("risk")(lambda step, text: None)])
    table = make_table(rules=[rule])
    table.begin(ann="fast Nadia")
    assert "command /risk" in table.say("zed", "/rules on plugin").text


def test_the_campaign_plays_on_without_the_rule_and_loses_nothing(
    stored, upgrade, open_table, monkeypatch
):
    before = config.ALWAYS_ON
    upgrade()
    with open_table() as table:
        assert table.say("ann", "/jot").text.startswith("Depth 3.")
        assert "rule radio, which is off" in table.say("ann", "/tune").text
        assert "/rules off radio" in table.say("ann", "/risk run", dice=[6] * 4).text
        refusal = table.say("zed", "/rules on radio")
        assert not refusal.ok
        assert "radio claims the command /jot, which the newer rules" in refusal.text
    monkeypatch.setattr(config, "ALWAYS_ON", before)
    with open_table() as table:
        assert table.say("ann", "/tune").text == "Turn 2."
        assert table.campaign.settings["depth"] is True


@pytest.mark.long
def test_check_names_both_sides_and_only_the_campaigns_that_have_the_rule(stored, upgrade, admin):
    assert "FAULT" not in admin.ok("check")
    upgrade()
    ran = admin.run("check")
    assert ran.status == 1
    assert f"FAULT {CLASH} These campaigns play on without it: {stored}.\n" in ran.out


def test_a_default_rule_that_clashes_does_not_keep_the_bot_from_starting(plugin, upgrade):
    plugin("radio", RADIO)
    upgrade()
    made = config.make_config({"games": {"default_rules": ["booklet", "radio"]}}, None)
    assert (made.games.default_rules, made.faults) == (["booklet"], [CLASH])


def test_of_two_rules_that_came_to_clash_the_bots_own_stays_on(plugin, open_table, admin, tmp_path):
    plugin("radio", RADIO)
    with open_table() as table:
        table.begin("radio", "ideas", ann="fast Nadia")
        campaign = table.campaign.id
    # The module is loaded, so this stands for a new version of it.
    __import__(f"radio_{tmp_path.name}").jot = command("idea")(lambda step, text: None)
    with open_table() as table:
        assert "radio and ideas both claim" in table.say("zed", "/rules on radio").text
        assert {"radio", "ideas"} & set(table.state["rules"]) == {"ideas"}
    assert (
        'The rule "radio" claims the command /idea, which the rule "ideas" has. '
        f"These campaigns play on without it: {campaign}."
    ) in admin.run("check").out


def test_a_plugin_whose_phrase_the_bot_now_has_is_named_with_its_campaigns(
    plugin, open_table, admin, monkeypatch
):
    plugin("radio", RADIO.replace("settings=settings", "wording={'jot.done': 'Mine.'}"))
    with open_table() as table:
        table.begin("radio", ann="fast Nadia")
        campaign = table.campaign.id
    newer = Variant(name="newer", about="", wording={"jot.done": "Jotted."})
    monkeypatch.setattr(config, "ALWAYS_ON", (*config.ALWAYS_ON, newer))
    [line] = [line for line in admin.run("check").out.splitlines() if "play on without" in line]
    assert all(word in line for word in ('"radio"', '"jot.done"', '"newer"', campaign))


@pytest.mark.parametrize("name", ["operators", "monitoring"])
def test_a_plugin_cannot_be_named_as_a_key_of_the_configuration(plugin, name):
    plugin(name, RADIO)
    clash = f'"{name}" is a key of the bot\'s own configuration'
    made = config.make_config({}, None)
    assert "radio" not in made.registry.installed
    assert clash in made.faults[0]
    with pytest.raises(Problem, match=clash):
        config.make_config({name: {"station": 98}}, None)


@pytest.mark.long
async def test_start_up_and_a_reload_name_the_campaigns_which_play_on(tmp_path):
    def with_gear(word):
        return f"[house_rules.armoury]\ngear.{word} = {{}}\n{section('telegram', api.settings)}"

    async with BotApi() as api, BotProcess(tmp_path, with_gear("axe")) as bot:
        await bot.start()
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        await zed.ask(group, "/new")
        await zed.ask(group, "/rules on armoury")
        warning = 'the word alone, which the bot\'s own "risk" has. These campaigns play on without'
        (tmp_path / "config.toml").write_text(with_gear("alone"))
        bot.process.send_signal(signal.SIGHUP)
        await bot.logs(warning)
        assert await bot.stop() == 0
        await bot.start()
        await bot.logs(warning)
        assert "/rules off armoury" in (await zed.ask(group, "/status")).text


@pytest.mark.parametrize(
    ("name", "owner"), [("table.safety", "sd_core"), ("infection", "sd_infection"), ("ours", "a_")]
)
def test_a_plugin_whose_slot_has_anothers_name_is_skipped(plugin, name, owner):
    source = """
from sd_core.api import Slot, Variant, hookimpl
DATA = Slot("{}", dict)

@hookimpl
def variants():
    return [Variant(name="{}", about="Mine.")]
"""
    plugin("a", source.format("ours", "a"))
    plugin("b", source.format(name, "b"))
    config = make_config({}, None)
    [fault] = config.faults
    assert f'"b" is skipped: ValueError: its slot "{name}" has the name of one in {owner}' in fault
    assert ("a" in config.registry.installed, "b" in config.registry.installed) == (True, False)
