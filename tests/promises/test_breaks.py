"""Each kind of break is caught, and additions pass.

Most tests change the real code, rules or files, and compare the result with how they were.
"""

from abc import abstractmethod
from enum import StrEnum
from functools import cache

import click
import msgspec
import pytest
from msgspec.structs import replace

import sd_telegram
from sd_core import api, ports, testing
from tests.promises.compare import breaks
from tests.promises.surface import (
    chat,
    command_line,
    configuration,
    data_files,
    manual,
    python,
    wording,
)

modules_before = cache(python.modules)


@pytest.fixture
def python_breaks():
    before = modules_before()
    return lambda: "\n".join(breaks(before, python.modules()))


@pytest.mark.parametrize(
    ("owner", "name", "path"),
    [
        (api, "phrase", "api.phrase"),
        (ports, "Parcel", "ports.Parcel"),
        (api.Step, "set_timer", "api.Step.set_timer"),
        (ports.Desk, "recall", "ports.Desk.recall"),
        (testing.Table, "campaign", "testing.Table.campaign"),
    ],
)
def test_a_name_or_member_is_removed(python_breaks, monkeypatch, owner, name, path):
    monkeypatch.delattr(owner, name)
    assert f"{path}: is gone" in python_breaks()


def test_a_constant_changes(python_breaks, monkeypatch):
    monkeypatch.setattr(api, "MOST_FEAR", 99)
    assert "api.MOST_FEAR: value was" in python_breaks()


def test_the_api_version_may_only_rise(python_breaks, monkeypatch):
    monkeypatch.setattr(api, "API_VERSION", api.API_VERSION + 1)
    assert python_breaks() == ""
    monkeypatch.setattr(api, "API_VERSION", 0)
    assert "api.API_VERSION" in python_breaks()


async def awaited(self, dice, sides=6): ...


@pytest.mark.parametrize(
    ("roll", "fault"),
    [
        (lambda self, count, sides=6: 0, "the parameter dice is gone"),
        (lambda self, sides=6, dice=1: 0, "the position of dice was 0, and is 1"),
        (lambda self, dice, loaded=False, sides=6: 0, "the position of sides was 1, and is 2"),
        (lambda self, dice, *, sides=6: 0, "the kind of sides"),
        (lambda self, dice, /, sides=6: 0, "the kind of dice"),
        (lambda self, dice, sides=8: 0, "the default of sides was '6', and is '8'"),
        (lambda self, dice, sides: 0, "the default of sides was '6', and is None"),
        (lambda self, dice, sides=6, *, why: 0, "the new parameter why has no default"),
        (awaited, "async was False"),
        (property(), "parameters was"),
        (lambda self, dice=1, sides=6, loaded=False, *more, why="": 0, ""),
    ],
)
def test_a_method_changes(monkeypatch, roll, fault):
    monkeypatch.setattr(api.Step, "roll", lambda self, dice, sides=6: 0)
    before = python.modules()
    monkeypatch.setattr(api.Step, "roll", roll)
    assert_found(fault, breaks(before, python.modules()))


def assert_found(fault, found):
    """An empty fault stands for a change that is allowed."""
    assert fault in "\n".join(found) if fault else found == []


def event(*fields, bases=(api.Event,), **options):
    return msgspec.defstruct("Died", fields, bases=bases, **options)


WHO, HOW = ("survivor", int), ("how", str, "")


@pytest.mark.parametrize(
    ("died", "fault"),
    [
        (event(("victim", int), HOW), "api.Died.survivor: is gone"),
        (event(WHO), "api.Died.how: is gone"),
        (event(("how", str), WHO), "the position of survivor"),
        (event(WHO, ("where", str, ""), HOW), "the position of how"),
        (event(WHO, HOW, kw_only=True), "the kind of survivor"),
        (event(WHO, ("how", str, "bitten")), "the default of how"),
        (event(WHO, HOW, frozen=False), "frozen was True"),
        (event(WHO, HOW, bases=(), frozen=True), "bases was"),
        (event(WHO, HOW, ("where", str, "")), ""),
    ],
)
def test_a_struct_changes(monkeypatch, died, fault):
    monkeypatch.setattr(api, "Died", event(WHO, HOW))
    before = python.modules()
    monkeypatch.setattr(api, "Died", died)
    assert_found(fault, breaks(before, python.modules()))


def test_a_field_can_no_longer_be_changed(python_breaks, monkeypatch):
    monkeypatch.setattr(api.Campaign, "clock", property())
    assert "api.Campaign.clock: can was ['read', 'write']" in python_breaks()


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"VOTE": "poll"}, "value was 'vote'"), ({"VOTE": ""}, "VOTE: is gone"), ({"NEW": "new"}, "")],
)
def test_an_enum_changes(monkeypatch, change, fault):
    before, values = modules_before(), {each.name: each.value for each in api.Outcome} | change
    monkeypatch.setattr(api, "Outcome", StrEnum("Outcome", {k: v for k, v in values.items() if v}))
    assert_found(fault, breaks(before, python.modules()))


@pytest.mark.parametrize(
    ("methods", "fault"),
    [
        ({"wave": abstractmethod(lambda self: 0)}, "ports.Adapter: abstract was"),
        ({"delay": lambda self, to, *, spare, urgent=False: 0}, "delay: parameter count was 2"),
        ({"wave": lambda self: 0}, ""),
    ],
)
def test_an_adapter_is_asked_for_more(monkeypatch, methods, fault):
    before = modules_before()
    monkeypatch.setattr(ports, "Adapter", type("Adapter", (ports.Adapter,), methods))
    assert_found(fault, breaks(before, python.modules()))


@pytest.mark.parametrize(
    ("name", "facts", "fault"),
    [
        ("hook gone", {"arguments": []}, "hook gone: is gone"),
        ("hook react", {"arguments": ["step", "happening"]}, "arguments was"),
        ("hook react", {"first": True}, "first was True"),
        ("hook react", {"arguments": ["event"]}, ""),
    ],
)
def test_a_hook_is_not_as_it_was(name, facts, fault):
    assert_found(fault, breaks({name: facts}, python.hooks()))


SHOUT = api.command("shout", aliases=["yell"])(print)
VOLUME = api.Setting("volume", 3, "number", 1, 5)
LOUD = api.Variant(
    name="loud",
    about="",
    commands=[SHOUT],
    modifiers=[api.Modifier("at", api.Takes.NAME)],
    gear=[api.Gear("horn", 5)],
    types=[api.SurvivorType("singer", "")],
    settings=[VOLUME],
)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"name": "noisy"}, "rule loud: is gone"),
        ({"commands": [replace(SHOUT, name="call")]}, "command /shout: is gone"),
        ({"commands": [replace(SHOUT, aliases=[])]}, "command /yell: is gone"),
        ({"commands": [replace(SHOUT, who=api.Who.ZM)]}, "who was"),
        ({"commands": [replace(SHOUT, when=api.When.SESSION)]}, "when was"),
        ({"commands": [replace(SHOUT, private=True)]}, "where was"),
        ({"modifiers": [api.Modifier("at")]}, "takes was 'NAME'"),
        ({"gear": [api.Gear("horn", 4)]}, "hits_on was 5"),
        ({"types": []}, "type singer: is gone"),
        ({"settings": []}, "setting volume: is gone"),
        ({"settings": [replace(VOLUME, default=4)]}, "default was 3"),
        ({"settings": [replace(VOLUME, least=2)]}, "least was 1"),
        ({"settings": [replace(VOLUME, most=4)]}, "most was 5"),
        ({"settings": [replace(VOLUME, least=0, most=9, can_be_off=True)]}, ""),
        ({"commands": [replace(SHOUT, who=api.Who.ANYONE, aliases=["yell", "cry"])]}, ""),
    ],
)
def test_a_rule_changes(change, fault):
    assert_found(fault, breaks(chat.words([], [LOUD]), chat.words([], [replace(LOUD, **change)])))


def test_a_rules_command_may_become_shared():
    after = chat.words([LOUD], [replace(LOUD, commands=[])])
    assert breaks(chat.words([], [LOUD]), after) == []


def story(*parameters):
    command = click.Command("story", params=list(parameters))
    return command_line.read_help("story", command.get_help(click.Context(command, None, "story")))


ID, FORMAT = click.Argument(["id"]), click.Option(["--format"], type=click.Choice(["html", "md"]))


@pytest.mark.parametrize(
    ("parameters", "fault"),
    [
        ([ID, click.Option(["--form"])], "story --format: is gone"),
        ([ID, click.Option(["--format"], is_flag=True)], "takes a value was True"),
        ([ID, click.Option(["--format"], type=click.Choice(["html", "pdf"]))], "choices was"),
        ([ID, FORMAT, click.Option(["--title"], required=True)], "required was []"),
        ([FORMAT], "most was 1"),
        ([ID, click.Argument(["file"]), FORMAT], "least was 1"),
        ([ID, click.Argument(["file"], required=False), FORMAT, click.Option(["--title"])], ""),
    ],
)
def test_a_subcommand_changes(parameters, fault):
    assert_found(fault, breaks(story(ID, FORMAT), story(*parameters)))


@pytest.mark.parametrize(
    ("state", "fault"),
    [
        ({"survivors": {"Rex": {"terror": 1}}}, ".survivors.NAME.fear: is gone"),
        ({"survivors": {"Rex": {"fear": "1"}}}, "types was ['int']"),
        ({"survivors": {"June": {"fear": 2, "hope": 0}}}, ""),
    ],
)
def test_the_json_changes(state, fault):
    before = command_line.keys_in("", [{"survivors": {"Rex": {"fear": 1}}}])
    assert_found(fault, breaks(before, command_line.keys_in("", [state])))


@pytest.fixture
def telegram_breaks(monkeypatch):
    """Given changes to the declaration of the Telegram adapter."""

    def changed(**changes):
        before = configuration.platforms() | configuration.keys(sections)
        platform = replace(sd_telegram.platform(), **changes)
        monkeypatch.setattr(sd_telegram, "platform", ports.hookimpl(lambda: platform))
        return breaks(before, configuration.platforms() | configuration.keys(sections))

    sections = {"telegram": configuration.LOGINS["telegram"]}
    return changed


def test_the_configuration_changes(telegram_breaks):
    fields = [("token", str), ("api_url", str), ("team", str), ("pace", int, 2)]
    found = telegram_breaks(settings=msgspec.defstruct("Settings", fields), secrets=())
    assert_found("configuration telegram.allowed_chats: is gone", found)
    assert_found("the new parameter team has no default", found)
    assert_found("the default of pace was '1', and is '2'", found)
    assert_found("environment SHOTGUN_DIARIES_TELEGRAM_TOKEN: is gone", found)


DAWN = 'clock.dawn = "Day {day}: {count:die|dice}"'


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"wording.toml": DAWN.replace("dawn", "day")}, "phrase clock.dawn: is gone"),
        ({"wording.toml": 'clock.dawn = "Day {day}"'}, "values was ['count', 'day']"),
        ({"languages/de/wording.toml": DAWN}, "phrase clock.dawn: is gone"),
        ({"time/wording.toml": DAWN.replace("Day", "{weather}")}, ""),
        ({"engine/retired.toml": DAWN}, ""),
    ],
)
def test_a_phrase_changes(tmp_path, files, fault):
    def phrases(folder, files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return wording.phrases(wording.files([folder]))

    before = phrases(tmp_path / "before", {"wording.toml": DAWN})
    assert_found(fault, breaks(before, phrases(tmp_path / "after", files)))


@pytest.mark.parametrize(
    ("describe", "before", "after", "fault"),
    [
        (data_files.decks, 'scenes.a.when = "quiet"', 'scenes.b.when = "quiet"', ""),
        (data_files.decks, 'scenes.a.when = "quiet"', 'scenes.a.when = "calm"', "['quiet']"),
        (data_files.decks, 'opening.text = "{name}"', 'opening.words = "{name}"', "text: is gone"),
        (data_files.languages, 'words.type.fast = "a"', 'words.type.fast = "b, a"', ""),
        (data_files.languages, 'words.type.fast = "a, b"', 'words.type.fast = "b"', "type fast"),
    ],
)
def test_a_deck_or_a_language_changes(tmp_path, describe, before, after, fault):
    (tmp_path / "before.toml").write_text(before)
    (tmp_path / "after.toml").write_text(after)
    found = breaks(describe([tmp_path / "before.toml"]), describe([tmp_path / "after.toml"]))
    assert_found(fault, found)


def test_a_record_has_only_the_members_that_the_manual_promises(tmp_path):
    (tmp_path / "page.md").write_text("| `Player` | `id`, `name` |\n| `Step.roll` | Rolls. |\n")
    promised = manual.promised(modules_before(), tmp_path)
    assert {"api.Player.name", "api.Step.roll", "api.Died.how", "ports.Desk.post"} <= set(promised)
    assert {"api.Player.account", "api.Step.emit"}.isdisjoint(promised)
