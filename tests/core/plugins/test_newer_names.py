"""A name that the bot has had only since release 2 gives way to a plugin that claims it."""

from sd_core.api import Setting, Variant, command, phrase
from sd_core.runtime.app.config import make_config

NEWER = Variant(
    name="newer",
    about="",
    shipped=True,
    commands=[command("jot")(lambda step, text: step.answer("The bot's own."))],
    settings=[ours := Setting("depth", 3, "number", 0, 9)],
    values={"depth": "4"},
    wording={"jot.done": "Jotted."},
)
PLUGIN = Variant(
    name="plugin",
    about="",
    commands=[
        command("jot")(lambda step, text: step.answer(phrase("jot.done"))),
        command("try")(
            lambda step, text: step.answer(f"{step.setting(ours)} {step.setting(theirs)}")
        ),
    ],
    settings=[theirs := Setting("depth", False)],
    wording={"jot.done": "The plugin's own."},
)


def test_the_plugins_setting_wins_and_the_bots_keeps_its_default(make_table):
    table = make_table(rules=[NEWER, PLUGIN])
    table.begin("plugin", "newer", ann="fast Nadia")
    assert table.say("zed", "/set depth on").ok
    assert table.say("ann", "/try").text == "3 True"


def test_check_is_told_of_each_such_name():
    lines = list(make_config({}, None, more_rules=[NEWER, PLUGIN]).registry.overrides())
    assert [line.rpartition("its own ")[2] for line in lines] == [
        "command /jot.",
        "phrase jot.done.",
        "setting depth.",
    ]


def test_a_name_of_release_1_is_still_a_clash(make_table):
    rule = Variant(name="plugin", about="", commands=[command("risk")(lambda step, text: None)])
    table = make_table(rules=[rule])
    table.begin(ann="fast Nadia")
    assert "command /risk" in table.say("zed", "/rules on plugin").text


def test_a_house_rule_may_have_the_name_of_a_newer_rule(make_table):
    table = make_table('[house_rules.ideas]\nabout = "Our own ideas."')
    assert "Our own ideas." in table.say("zed", "/rules").text
