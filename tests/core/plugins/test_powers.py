"""All that a plugin can add, and what becomes of one that fails in play."""

from contextlib import closing
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    Call,
    Choice,
    Event,
    Gear,
    Modifier,
    Problem,
    Report,
    Setting,
    Slot,
    SurvivorType,
    Takes,
    Use,
    Variant,
    command,
    hookimpl,
    phrase,
    privately,
)
from sd_core.testing import Table
from tests.support.bot import eventually, running_bot
from tests.support.bot_api import BotApi
from tests.support.plugins import files_in
from tests.support.telegram import telegram_section, welcomed


def rule(name="radio", *, run=None, hooks=(), **more):
    """One with the command `/tune`, if it is given what to `run`."""
    marked = SimpleNamespace(**{hook.__name__: hookimpl(hook) for hook in hooks})
    commands = [command("tune")(run)] if run else []
    return Variant(name=name, about="A rule.", commands=commands, hooks=[marked], **more)


@pytest.fixture
def playing(make_table):
    def start(*rules, config=""):
        table = make_table(config, rules=list(rules))
        table.begin(rules[0].name, ann="fast Nadia", bob="strong Rex")
        return table

    return start


def test_a_modifier_word_changes_the_roll_the_odds_and_the_help(playing):
    def modify_pool(risk, pool):
        pool.add(sum(risk.numbers("aim")), "aiming")

    wording = {"modifiers.aim": "a die for each breath"}
    table = playing(
        rule(modifiers=[Modifier("aim", Takes.NUMBER)], hooks=[modify_pool], wording=wording)
    )
    assert "7 dice" in table.say("ann", "/odds aim 2").text
    assert len(table.say("ann", "/risk AIM 2 at the lock").dice) == 7
    assert "aim N: a die for each breath" in table.say("ann", "/help risk").text
    table.say("zed", "/rules off radio")
    assert "belongs to the rule radio" in table.say("ann", "/risk aim 2").text


def test_a_toggle_redraws_its_card_and_still_tells_the_others(playing):
    def tune(step, text):
        if text:
            step.announce("Static.", to=privately(step.campaign.player_with("test:bob")))
        step.answer("The dial.", [Choice("Up", "/tune up", use=Use.TOGGLE)])

    table = playing(rule(run=tune))
    table.say("ann", "/tune")
    heard = table.press("ann", "/tune up")
    assert (heard.to("bob"), heard.to("#table").count("The dial.")) == ("Static.", 1)


def test_a_setting_is_listed_set_and_kept_in_range(playing):
    volume = Setting("volume", 3, "number", 0, 11)
    table = playing(
        rule(
            run=lambda step, _: step.answer(f"At {step.setting(volume)}."),
            settings=[volume],
            wording={"settings.volume": "how loud"},
        )
    )
    assert "volume 3: how loud" in table.say("ann", "/set").text
    assert "0 to 11" in table.say("zed", "/set volume 12").text
    table.say("zed", "/set volume 11")
    assert table.say("ann", "/tune").text == "At 11."


def test_a_plugin_adds_lines_to_sheets_and_the_status(playing):
    def sheet_notes(survivor):
        return f"{survivor.name} has the radio"

    def status_lines():
        return "Static."

    table = playing(rule(hooks=[sheet_notes, status_lines]))
    assert "Nadia has the radio" in table.say("ann", "/sheet").text
    assert "Static." in table.say("ann", "/status").text


def alarm():
    def deadline(step, timer):
        if timer == "alarm":
            step.announce("It rings.", to=TABLE)

    return rule(run=lambda step, _: step.set_timer("alarm", 90), timers=["alarm"], hooks=[deadline])


def test_a_timer_runs_out_once_and_outlasts_a_restart(playing):
    table = playing(alarm())
    table.say("ann", "/tune")
    heard = [table.restart("89s"), table.wait("1s"), table.wait("5m")]
    assert [each.text for each in heard] == ["", "It rings.", ""]


def test_a_timer_rests_while_its_rule_is_off(playing):
    table = playing(alarm())
    table.say("ann", "/tune")
    table.say("zed", "/rules off radio")
    assert table.wait("5m").text == ""
    assert "It rings." in table.say("zed", "/rules on radio").text


def test_a_timer_that_is_not_declared_is_a_fault_and_not_a_silence(playing):
    with pytest.raises(ValueError, match="alarm is in no Variant's timers"):
        playing(replace(alarm(), timers=[])).say("ann", "/tune")


def test_a_secret_reaches_its_player_and_the_zm_and_the_table_once_revealed(playing):
    def run(step, text):
        if text:
            step.reveal("voice")
        else:
            step.announce("A voice answers.", to=privately(step.player, secret="voice"))

    table = playing(rule(run=run))
    heard = table.say("ann", "/tune")
    told = [who for who in ("#table", "zed", "ann", "bob") if "A voice" in heard.to(who)]
    assert told == ["zed", "ann"]
    assert "A voice" not in table.say("bob", "/recap").text
    table.say("ann", "/tune aloud")
    assert "A voice" in table.say("bob", "/recap").text


@dataclass
class Untyped:
    dial: object = None


def test_a_slot_reads_the_same_before_and_after_a_restart(playing):
    def tune(step, text):
        slot = step.slot(Slot("radio", Untyped))
        step.answer(repr(slot.dial))
        slot.dial = (88, 104)

    table = playing(rule(run=tune))
    table.say("ann", "/tune")
    before = table.say("ann", "/tune").text
    table.restart()
    assert before == table.say("ann", "/tune").text
    assert "[88, 104]" in before


@dataclass
class Old:
    tries: int = 0


@dataclass
class New:
    seconds: int = 0


def test_a_slot_is_kept_while_uninstalled_migrated_once_and_never_read_by_an_older_plugin(tmp_path):
    def count(step, text):
        step.slot(Slot("radio", Old)).tries += 1

    def time(step, text):
        slot = step.slot(Slot("radio", New, [lambda old: {"seconds": old["tries"] * 60}]))
        slot.seconds += 1
        step.answer(str(slot.seconds))

    def installed(*rules):
        return closing(Table(tmp_path, rules=rules))

    with installed(rule(run=count)) as table:
        table.begin("radio", ann="fast Nadia")
        table.say("ann", "/tune")
        table.say("ann", "/tune")
    with installed() as table:
        assert "Missing from this bot: radio" in table.say("ann", "/risk run").text
    with installed(rule(run=time)) as table:
        assert [table.say("ann", "/tune").text for _ in range(2)] == ["121", "122"]
    with installed(rule(run=count)) as table, pytest.raises(ValueError, match="newer version"):
        table.say("ann", "/tune")


def test_reactions_to_reactions_stop_five_deep(playing):
    class Echo(Event, frozen=True):
        pass

    def shout(step, text=""):
        step.emit(Echo(), Report("Hello?"), to=TABLE)

    def react(step, event):
        if isinstance(event, Echo):
            shout(step)

    assert playing(rule(run=shout, hooks=[react])).say("ann", "/tune").text.count("Hello?") == 6


def test_a_plugin_can_parse_messages_of_its_own(playing):
    def parse(text):
        return Call("risk", "run") if text[0].text == "🎲" else None

    assert playing(rule(hooks=[parse])).say("ann", "🎲").outcome


@pytest.mark.parametrize(
    ("claim", "what"),
    [
        ({"run": lambda step, text: None}, "command /tune"),
        ({"gear": [Gear("flare")]}, "word flare"),
        ({"types": [SurvivorType("ham", "radios")]}, "type ham"),
    ],
)
def test_the_second_rule_to_claim_something_is_refused_naming_both(playing, claim, what):
    other = {"run": lambda step, text: None} if "run" in claim else claim
    table = playing(rule("radio", **claim), rule("piano", **other))
    heard = table.say("zed", "/rules on piano")
    assert heard.ok is False
    assert f"piano and radio both claim the {what}" in heard.text


def test_of_two_rules_with_one_command_the_help_is_that_of_the_one_in_force(playing):
    def tuner(name):
        return rule(name, run=lambda step, text: None, wording={"commands.tune": f"Tune a {name}"})

    table = playing(tuner("radio"), tuner("piano"))
    assert "Tune a radio" in table.say("ann", "/help tune").text
    table.say("zed", "/rules off radio")
    table.say("zed", "/rules on piano")
    assert "Tune a piano" in table.say("ann", "/help tune").text


def test_a_rule_that_raises_loses_that_step_only(playing):
    def react(step, event):
        if getattr(event, "description", "") == "trip":
            step.campaign.clock = 9
            raise RuntimeError

    table = playing(rule(hooks=[react]))
    table.forgiving, before = True, table.campaign
    heard = table.say("ann", "/risk trip")
    assert (heard.ok, table.campaign) == (False, before)
    assert "the rule radio failed" in heard.text
    assert table.say("ann", "/risk run").ok


@pytest.mark.parametrize("name", ["parse", "take_over", "footer", "react", "offers"])
def test_a_rule_whose_hook_always_raises_can_still_be_turned_off(playing, name):
    broken = []

    def hook():
        if broken:
            raise RuntimeError

    hook.__name__ = name
    table = playing(rule(hooks=[hook]))
    broken.append(True)
    assert table.say("zed", "/rules off radio").ok
    assert table.say("ann", "/risk run").ok


def test_a_deadline_that_raises_is_owned_up_to_once(playing):
    def deadline(timer):
        raise RuntimeError

    table = playing(replace(alarm(), hooks=rule(hooks=[deadline]).hooks))
    table.forgiving = True
    table.say("ann", "/tune")
    assert table.wait("5m").text.count("the rule radio failed") == 1


async def test_a_rule_that_breaks_the_board_does_not_stop_the_bot(
    plugin, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 0)
    plugin(
        "radio",
        "import sys\nfrom sd_core.api import *\n@hookimpl\ndef status_lines(): raise KeyError\n"
        "@hookimpl\ndef variants():\n"
        "    return [Variant(name='radio', about='', hooks=[sys.modules[__name__]])]",
    )
    async with BotApi() as api, running_bot(tmp_path, telegram_section(api)):
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        await zed.ask(group, "/new")
        await zed.ask(group, "/rules on radio")
        await eventually(lambda: "The board of campaign" in caplog.text)
        assert "radio is off" in (await zed.ask(group, "/rules off radio")).text


@pytest.fixture
def translated(playing, tmp_path):
    def start(words):
        (tmp_path / "words.toml").write_text(words, encoding="utf-8")
        radio = rule(
            run=lambda step, _: step.answer(phrase("radio.hiss", name=step.active())),
            wording={"radio.hiss": "{name} hears a hiss.", "commands.tune": "Tune in"},
        )
        return playing(radio, config=f"wording = '{tmp_path / 'words.toml'}'")

    return start


def test_an_admin_translates_the_core_and_plugins_alike(translated):
    table = translated(
        files_in("house-rules.md")["words.toml"]
        + '[radio]\nhiss = "{name} hört es rauschen."\n[commands]\ntune = "Einschalten"\n'
        + '[uninstalled]\nkey = "Egal"'
    )
    assert table.say("ann", "/tune").text == "Nadia hört es rauschen."
    assert "Einschalten" in table.say("ann", "/help tune").text
    risk = table.say("ann", "/risk run", dice=[6] * 5).text
    assert ("Nadia schafft es." in risk, "1 Gefährte " in risk) == (True, True)


def test_an_unknown_key_in_a_translation_is_a_warning(translated, caplog):
    assert translated('risk.sucess = "Gut"').say("ann", "/tune").ok
    assert '"risk.sucess" is ignored. Did you mean "risk.success"' in caplog.text


def test_an_unknown_value_in_a_translation_is_named(translated):
    with pytest.raises(Problem, match=r'hiss: unknown value "nam". Did you mean "name"'):
        translated('radio.hiss = "{nam}"')
