import subprocess

import pytest

from sd_core.api import Problem
from sd_core.runtime.app import plugins
from sd_core.runtime.app.config import make_config
from tests.support.process import COMMAND, environment


def source(rule="name='radio', about='A radio.'", before=""):
    declared = f"@hookimpl\ndef variants():\n    return [Variant({rule})]"
    return f"from sd_core.api import *\n{before}\n{declared}\n"


def with_hook(hook):
    return source("name='radio', about='', hooks=[Hooks()]", f"class Hooks:\n @hookimpl\n {hook}")


BROKEN = {
    "No module named 'nowhere'": "import nowhere",
    "SyntaxError": "def (",
    "SystemExit": "raise SystemExit(3)",
    "marked @hookimpl": "def variants(): return []",
    "unknown hook 'varients'": source().replace("variants", "varients"),
    "unknown hook 'raect'": with_hook("def raect(self, step): pass"),
    "evnt": with_hook("def react(self, evnt): pass"),
    "react is async": with_hook("async def react(self): pass"),
    "react would never be called": source(before="@hookimpl\ndef react(): pass"),
    "needs API version 99": source("name='radio', about='', api=99"),
    'should be named "ham-radio"': source("name='Ham Radio', about=''"),
    'declare it as "flare"': source("name='radio', about='', gear=[Gear('Flare')]"),
    'timer "clock"': source("name='radio', about='', timers=['clock']"),
    "no phrase 'radio.about'": source("name='radio', about=phrase('radio.about')"),
}


@pytest.mark.long
@pytest.mark.parametrize("why", BROKEN)
def test_a_broken_plugin_is_named_with_the_cause_and_skipped(plugin, why):
    plugin("aerial", BROKEN[why])
    plugin("torch", source("name='torch', about='A torch.'"))
    config = make_config({}, None)
    [fault] = config.faults
    assert fault.startswith('The plugin "aerial" is skipped')
    assert why in fault
    assert {"radio", "torch", "booklet"} & config.registry.installed.keys() == {"torch", "booklet"}


@pytest.mark.long
def test_the_real_commands_name_a_broken_plugin_and_play_a_sound_one(plugin, tmp_path):
    plugin("aerial", "import nowhere")
    site = plugin("torch", source("name='torch', about='A torch.'"))
    (tmp_path / "config.toml").write_text("")

    def run(command, script=""):
        env = environment(tmp_path) | {"PYTHONPATH": str(site)}
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run([COMMAND, command], input=script, check=False, **options)

    played, checked = run("play", "zed: /new\nzed: /rules on torch\n"), run("check")
    assert (played.returncode, "torch is on" in played.stdout) == (0, True)
    assert '"aerial" is skipped' in played.stderr
    assert (checked.returncode, 'FAULT The plugin "aerial"' in checked.stdout) == (1, True)


def test_a_newcomer_cannot_take_the_name_of_one_of_the_bots_rules(plugin):
    plugin("aerial", source("name='infection', about='Mine.'"))
    config = make_config({}, None)
    assert config.registry.installed["infection"].about != "Mine."
    assert config.faults == [
        '"infection" and "aerial" both have a rule named "infection". That of "aerial" is skipped.'
    ]


def test_a_default_rule_whose_plugin_is_broken_is_reported_with_the_cause(plugin):
    plugin("radio", "import nowhere")
    with pytest.raises(Problem, match=r'unknown rule "radio".*No module named'):
        make_config({"games": {"default_rules": ["booklet", "radio"]}}, None)


def test_an_authors_test_says_why_their_rule_is_not_there(plugin, make_table):
    plugin("radio", "import nowhere")
    with pytest.raises(AssertionError, match="No module named 'nowhere'"):
        make_table().begin("radio", ann="fast Nadia")


def test_a_plugin_reads_its_own_section_of_the_configuration(plugin):
    plugin(
        "radio",
        "from dataclasses import make_dataclass\n"
        + source("name='radio', about=read_section(config, Keys, 'radio').station").replace(
            "variants()", "variants(config, Keys=make_dataclass('Keys', [('station', str)]))"
        ),
    )
    config = make_config({"radio": {"station": "Harbour FM"}}, None)
    assert config.registry.installed["radio"].about == "Harbour FM"
    with pytest.raises(Problem, match=r'radio: unknown key "staton". Did you mean "station"'):
        make_config({"radio": {"staton": "Harbour FM"}}, None)


@pytest.mark.parametrize(
    ("key", "owner"),
    [
        ("risk.success", "risk"),
        ("commands.risk", "risk"),
        ("new.started", "referee"),
        ("infection.open", "infection"),
        ("done", "torch"),
    ],
)
def test_a_plugin_cannot_change_anothers_words(plugin, key, owner):
    plugin("torch", source("name='torch', about='', wording={'done': 'Lit.'}"))
    before = make_config({}, None).registry.present.catalogue
    plugin("wireless", source(f"name='radio', about='', wording={{{key!r}: 'Mine.'}}"))
    config = make_config({}, None)
    assert config.registry.present.catalogue == before
    assert f'its phrase "{key}" would change the words of "{owner}"' in config.faults[0]


def test_a_broken_adapter_matters_only_once_it_is_configured(plugin):
    plugin("aerial", "import nowhere", plugins.ADAPTERS)
    assert plugins.load_terminal()[0] == "console"
    assert plugins.platform_names() == ["matrix", "telegram"]
    with pytest.raises(Problem, match='The adapter "aerial" cannot be loaded'):
        make_config({"aerial": {}}, None)
