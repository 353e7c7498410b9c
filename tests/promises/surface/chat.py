"""What people type in a chat: rules, commands, modifiers, gear, types and settings."""

import inspect
from importlib.metadata import entry_points
from pathlib import Path

from sd_core.api import Variant, When, Who
from tests.promises.surface.configuration import load

# As lists, so that a command may come to allow more, but never less.
_SENDERS = {
    Who.ANYONE: ["zm", "player", "admin", "anyone"],
    Who.PLAYER: ["zm", "player"],
    Who.ZM_OR_ADMIN: ["zm", "admin"],
    Who.ZM: ["zm"],
}
_TIMES = {
    When.ALWAYS: ["session", "unfinished", "finished", "no campaign"],
    When.CAMPAIGN: ["session", "unfinished", "finished"],
    When.UNFINISHED: ["session", "unfinished"],
    When.SESSION: ["session"],
}
_PLACES = {None: ["room", "private"], True: ["private"], False: ["room"]}


def installed_rules():
    """Those that are always on, and those that a room turns on."""
    optional = []
    for point in entry_points(group="shotgun_diaries.variants"):
        declare = point.load().variants
        given = {"config": {}, "folder": Path()}
        optional += declare(*(given[name] for name in inspect.signature(declare).parameters))
    everything = []
    load({}, rules=[Variant(name="observer", about="Sees every rule.", check=everything.extend)])
    names = {rule.name for rule in optional}
    return [rule for rule in everything if rule.name not in names], optional


def words(shared, optional):
    surface = {name: facts for rule in shared for name, facts in _declared(rule)}
    for rule in optional:
        surface[f"rule {rule.name}"] = {
            "base": rule.base,
            "default": rule.default,
            "brings": list(rule.brings),
            "sets": [f"{key} {value}" for key, value in rule.values.items()],
        }
        surface |= {f"{rule.name}: {name}": facts for name, facts in _declared(rule)}
    return surface


def _declared(rule):
    for each in rule.commands:
        facts = {"who": _SENDERS[each.who], "when": _TIMES[each.when]}
        yield from _with_aliases("command /", each.name, each, where=_PLACES[each.private], **facts)
    for each in rule.modifiers:
        yield from _with_aliases("modifier ", each.word, each, takes=each.takes.name)
    for each in rule.gear:
        facts = {"hits_on": each.hits_on, "dice": each.dice, "supplies": each.supplies}
        yield from _with_aliases("gear ", each.word, each, **facts)
    for each in rule.types:
        yield from _with_aliases("type ", each.name, each, dice=each.dice)
    for each in rule.settings:
        facts = {"default": each.default, "least": each.least, "most": each.most}
        takes = [each.kind, "off"] if each.can_be_off else [each.kind]
        yield f"setting {each.key}", {"takes": takes, **facts}


def _with_aliases(prefix, word, declared, **facts):
    yield prefix + word, facts
    yield from ((prefix + alias, {"means": word}) for alias in declared.aliases)
