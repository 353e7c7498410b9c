"""One combination of rules, with a pluggy manager and tables of its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, TypeVar

import pluggy

from sd_core.api import Campaign, Command, Gear, Modifier, Setting, SurvivorType, Variant
from sd_core.engine.installed.managers import manager_for
from sd_core.engine.installed.reserved import is_reserved
from sd_core.engine.installed.result_checks import check_results
from sd_core.text.spelling import bare

Declared = TypeVar("Declared", bound=Command | Gear | Modifier | SurvivorType)


def by_word(declared: Iterable[Declared]) -> dict[str, Declared]:
    """Each by its own word and its aliases. Of two that claim a word, the first has it."""
    table: dict[str, Declared] = {}
    for each in declared:
        for word in (_own_word(each), *each.aliases):
            table.setdefault(word, each)
    return table


def _own_word(declared: Command | Gear | Modifier | SurvivorType) -> str:
    return declared.word if isinstance(declared, Gear | Modifier) else declared.name


def claims(variant: Variant) -> set[tuple[str, str]]:
    """The names that no other rule in force may use, each after its kind."""
    return {
        *(("command", f"/{word}") for word in by_word(variant.commands)),
        *(("word", word) for word in (*by_word(variant.gear), *by_word(variant.modifiers))),
        *(("type", word) for word in by_word(variant.types)),
        *(("setting", setting.key) for setting in variant.settings),
        *(("timer", timer) for timer in variant.timers),
    }


def clashes(one: Variant, other: Variant) -> set[tuple[str, str]]:
    """The names that both claim, except those that the bot leaves to a plugin."""
    shared = claims(one) & claims(other)
    return shared if one.shipped == other.shipped else {c for c in shared if is_reserved(*c)}


def _in_force(
    variants: Sequence[Variant], kind: str, declared: Callable[[Variant], Iterable[Declared]]
) -> dict[str, Declared]:
    """By word. If a plugin and the bot claim one, the plugin wins unless release 1 reserved it."""
    table = by_word(each for variant in variants for each in declared(variant))
    plugins = by_word(each for v in variants if not v.shipped for each in declared(v))
    for word, each in plugins.items():
        name = f"/{word}" if kind == "command" else word
        if table[word] is not each and not is_reserved(kind, name):
            table[word] = each
    return table


class Rulebook:
    """The rules that are on in a campaign: their hooks, and all that they declare."""

    def __init__(
        self, always: Sequence[Variant], installed: Mapping[str, Variant], names: Sequence[str]
    ) -> None:
        self.chosen = list(names)
        self.names = [name for name in names if name in installed]
        self.missing = [name for name in names if name not in installed]
        self.variants = on = [*always, *(installed[name] for name in self.names)]
        self.plugins = [variant.name for variant in on if not variant.shipped]
        """The rules that did not come with the bot."""
        self._off = off = [variant for name, variant in installed.items() if name not in names]

        self.commands: Mapping[str, Command] = _in_force(on, "command", lambda v: v.commands)
        self.types: Mapping[str, SurvivorType] = _in_force(on, "type", lambda v: v.types)
        self.gear: Mapping[str, Gear] = _in_force(on, "word", lambda v: v.gear)
        self.modifiers: Mapping[str, Modifier] = _in_force(on, "word", lambda v: v.modifiers)
        plugins_last = sorted(on, key=lambda variant: not variant.shipped)
        self.settings = {setting.key: setting for v in plugins_last for setting in v.settings}
        self._shadowed = [s for v in on for s in v.settings if self.settings[s.key] is not s]
        self._shadowed_keys = {setting.key for setting in self._shadowed}
        self.timers: Set[str] = {timer for variant in on for timer in variant.timers}
        self.values = {
            key: self.settings[key].read(text)
            for variant in on
            for key, text in variant.values.items()
            if key in self.settings and not (variant.shipped and key in self._shadowed_keys)
        }
        self.disabled_commands = {
            word: (command, variant.name)
            for variant in off
            for word, command in by_word(variant.commands).items()
            if word not in self.commands
        }
        self.extended = {
            word.partition(" ")[0]
            for word in (*self.commands, *self.disabled_commands)
            if " " in word
        }
        """The commands that another extends, as `fix gear` does `fix`."""
        self.disabled_modifiers: Mapping[str, tuple[Modifier, str]] = {
            word: (modifier, variant.name)
            for variant in off
            for word, modifier in by_word(variant.modifiers).items()
            if word not in self.modifiers
        }
        self.disabled_settings = {setting.key: v.name for v in off for setting in v.settings}

    @cached_property
    def hook(self) -> pluggy.HookRelay:
        """Built at first use: it is slow, and many rulebooks are only checked for clashes."""
        manager = manager_for(plugin for variant in self.variants for plugin in variant.hooks)
        check_results(manager, self.variants)
        return manager.hook

    def value(self, setting: Setting[Any], campaign: Campaign) -> Any:
        """Later wins: the default, the rules in their order, and then `/set`."""
        default = setting.default
        for rule, value in setting.under:
            default = value if rule in self.names else default
        if campaign.from_release_1 and setting.in_release_1 is not None:
            default = setting.in_release_1
        elif setting not in self._shadowed:
            default = self.values.get(setting.key, default)
        return default if setting in self._shadowed else campaign.settings.get(setting.key, default)

    def would_set(self, setting: Setting[int]) -> Mapping[str, int]:
        return {
            variant.name: setting.read(variant.values[setting.key])
            for variant in self._off
            if setting.key in variant.values and not (variant.base or variant.replaces_zm)
        }


def rule_name(text: str) -> str:
    """`Long Night` is `long-night`."""
    return "-".join(bare(text[:100]).replace("_", " ").split())
