import re
import signal
import subprocess
from contextlib import closing

import pytest

from sd_core.api import Problem, plain
from sd_core.runtime.app.config import make_config
from sd_core.testing import Table
from tests.support.bot_api import BotApi
from tests.support.plugins import files_in
from tests.support.process import COMMAND, BotProcess, environment
from tests.support.telegram import begin, telegram_section, welcomed


def trigger(keys):
    return f"triggers = [{{ say = 'Hm.', {keys} }}]"


MISTAKES = {
    "trigers = []": 'unknown key "trigers". Did you mean "triggers"?',
    "settings.diary_word = 5": 'unknown setting "diary_word". Did you mean "diary_words"?',
    "settings.shelter_target = 9": 'shelter_target takes a whole number from 2 to 6, not "9"',
    "settings.erosion = 1.5": 'erosion takes a whole number from 0 to 10, not "1.5"',
    trigger("on = 'tik'"): 'triggers[0].on: unknown word "tik". Did you mean "tick"?',
    trigger("on = 'risk', if.gear = 'gunn'"): 'if.gear: unknown gear "gunn". Did you mean "gun"?',
    trigger("on = 'risk', if.type = 'fats'"): 'if.type: unknown type "fats". Did you mean "fast"?',
    trigger("on = 'risk', if.outcome = 'fail'"): 'unknown outcome "fail". Did you mean "failure"?',
    trigger("on = 'tick', if.gear = 'gun'"): 'if.gear: only on = "risk"',
    trigger("on = 'tick', if.outcome = 'fear'"): 'if.outcome: only on = "risk"',
    trigger("on = 'tick', then.clock = '1+1'"): "then.clock: Expected a whole number",
    trigger("then.clock = 1"): 'the key "on" is missing',
    trigger("on = 'tick', if.clock = '3 or so'"): 'if.clock: write a number such as 3, or "3+"',
    trigger("on = 'tick', if.clock = '4-2'"): 'put the lower number first, as in "2-4"',
    trigger("on = 'tick', if.fear = 0"): "if.fear: it could never hold. Write a number from 1 to 6",
    trigger("on = 'tick', if.infected = true"): 'unknown key "infected"',
    trigger("on = 'tick', if.hits = 1"): 'if.hits: only on = "risk" and on = "shelter"',
    trigger("on = 'counter', if.clock = 1"): "if: name the counter to follow",
    trigger("on = 'tick', then.clock = '99d6'"): "then.clock: roll at most 20 dice",
    trigger("on = 'tick', do = 'atack'"): 'do: unknown word "atack". Did you mean "attack"?',
    trigger("on = 'tick', roll = '7+'"): "roll: the die has the faces 1 to 6",
    trigger("on = 'tick', else.clock = 1"): "else: it is for a die that misses",
    "gear.gun.costs.supplies = -1": "costs.supplies: write what is taken",
    "counters.fear = {}": '"fear" means something else',
    "counters.fuel = { start = 7, most = 6 }": "fuel.start: write a number from 0 to 6",
    "counters.fuel = {}\nactions.go.say = '{feul}'": 'value "feul". Did you mean "fuel"?',
    "actions.risk.say = 'Hm.'": "actions.risk: /risk is taken",
    "actions.'fix boat'.say = 'Hm.'": "actions.fix boat: /fix is taken",
    "actions.'a b c'.say = 'Hm.'": "name it with one or two words",
    "actions.infect.say = 'Hm.'": "actions.infect: /infect is taken",
    "modifiers = [{ if.clock = 1 }]": "modifiers[0]: it does nothing",
    "requires = ['nois']": 'requires: unknown rule "nois". Did you mean "noise"?',
    "triggers = [{ on = 'tick' }]": "triggers[0]: it does nothing",
    "gear.axe.hits_on = 7": "gear.axe.hits_on: Expected a number <= 6",
    "gear.'fire axe' = {}": '"fire axe" must be one word',
    "gear.12 = {}": '"12" must be one word',
    "types = { Cook = {}, cook = {} }": '"cook" is there twice',
}


@pytest.mark.parametrize("keys", MISTAKES)
def test_a_mistake_is_reported_with_its_rule_its_key_and_the_nearest_word(make_table, keys):
    with pytest.raises(Problem, match=f"ours.*{re.escape(MISTAKES[keys])}"):
        make_table(f"[house_rules.ours]\n{keys}")


@pytest.mark.parametrize("command", ["check", "run"])
def test_the_real_commands_report_a_mistake_as_the_manual_shows(tmp_path, command):
    files = files_in("house-rules.md")
    (tmp_path / "config.toml").write_text(files["config.toml"].replace("clock = 1", "clok = 1"))
    options = {"cwd": tmp_path, "env": environment(tmp_path), "capture_output": True, "text": True}
    run = subprocess.run([COMMAND, command], check=False, **options)
    assert (run.returncode, run.stderr) == (1, f"config.toml: {files['mistake']}")


@pytest.mark.parametrize("name", ["Loud_Guns", "café", "28-days", "тишина", "बंदूक"])
def test_a_rule_is_turned_on_by_its_name_as_it_was_written(make_table, name):
    table = make_table(f"[house_rules.'{name}']")
    table.say("zed", "/new")
    assert table.say("zed", f"/rules on {name}").ok


def test_an_admins_rule_replaces_a_shipped_one(make_table):
    table = make_table("[house_rules.Barricades]\nsettings.shelter_target = 4")
    table.begin("barricades", ann="fast Nadia")
    assert table.say("ann", "/shelter", dice=[4, 4, 1, 1]).outcome == "success"


@pytest.mark.parametrize(
    ("name", "owner"), [("booklet", "booklet"), ("infection", "infection"), ("ideas", "director")]
)
def test_a_house_rule_cannot_take_the_name_of_a_plugins_rule(name, owner):
    config = make_config({"house_rules": {name: {"about": "Ours."}}, "director": {}}, None)
    assert plain(config.registry.present(config.registry.installed[name].about)) != "Ours."
    assert config.faults == [
        f'"{owner}" and "house_rules" both have a rule named "{name}". '
        'That of "house_rules" is skipped.'
    ]


def test_a_plugin_keeps_a_name_and_a_command_that_a_shipped_rule_has_too(plugin):
    source = """
from sd_core.api import Variant, command, hookimpl

@hookimpl
def variants():
    return [Variant(name="noise", about="Mine.", commands=[command("unpack")(print)])]
"""
    plugin("din", source)
    config = make_config({}, None)
    assert (config.registry.installed["noise"].about, config.faults) == ("Mine.", [])


def test_a_word_that_is_in_force_already_is_refused_naming_both_rules(make_table):
    rules = "a.types.cook = {}\nb.types.Cook = {}\nc.gear.alone = {}\nd.counters.noise = {}"
    table = make_table(f"[house_rules]\n{rules}")
    table.begin("a", "noise", ann="fast Nadia")
    assert "b and a both claim the type cook" in table.say("zed", "/rules on b").text
    assert "c claims the word alone" in table.say("zed", "/rules on c").text
    assert "d and noise both claim the counter noise" in table.say("zed", "/rules on d").text


def test_a_campaign_whose_rule_is_gone_plays_on_and_says_so(tmp_path):
    with closing(Table(tmp_path, files_in("house-rules.md")["config.toml"])) as table:
        table.begin("loud-guns", ann="hunter Nadia")
    with closing(Table(tmp_path)) as table:
        heard = table.say("ann", "/risk run")
        assert (len(heard.dice), "Missing from this bot: loud-guns" in heard.text) == (4, True)
        assert table.say("ann", "/sheet").ok
        assert table.say("zed", "/rules off loud-guns").ok
        assert "Missing" not in table.say("ann", "/risk run").text


async def test_sighup_reads_the_rules_again_and_a_broken_file_leaves_the_old_ones(tmp_path):
    async with BotApi() as api, BotProcess(tmp_path, telegram_section(api)) as bot:

        async def reload(keys, logged):
            rule = f"[house_rules.ours]\n{keys}" if keys else ""
            (tmp_path / "config.toml").write_text(telegram_section(api) + rule)
            bot.log = ""
            bot.process.send_signal(signal.SIGHUP)
            await bot.logs(logged)

        await bot.start()
        zed, ann = api.user("Zed"), api.user("Ann")
        group = await welcomed(api.group("Bunker", owner=zed))
        await begin(group, zed, {ann: "fast Nadia"})

        await reload(trigger("on = 'tick'"), "The rules are reloaded.")
        await zed.ask(group, "/rules on ours")
        assert "ours: Hm." in (await zed.ask(group, "/tick")).text

        await reload("not TOML", "is not valid TOML")
        await reload(trigger("on = 'tik'"), 'Did you mean "tick"?')
        assert "ours: Hm." in (await zed.ask(group, "/tick")).text

        await reload("", "The rules are reloaded.")
        assert "Missing from this bot: ours" in (await zed.ask(group, "/tick")).text
        assert await bot.stop() == 0
