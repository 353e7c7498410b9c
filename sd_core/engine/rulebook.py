"""One combination of rules, with a pluggy manager and tables of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from inspect import isasyncgenfunction, iscoroutinefunction
from typing import Any, TypeVar

import pluggy

from sd_core.api import Command, Gear, Modifier, Setting, SurvivorType, Variant, hooks
from sd_core.spelling import bare

Declared = TypeVar("Declared", bound=Command | Gear | Modifier | SurvivorType)


def manager_for(plugins: Iterable[object]) -> pluggy.PluginManager:
    """The last plugin is called first. Raises for a hook that is misspelt or asynchronous."""
    manager = pluggy.PluginManager("shotgun_diaries")
    manager.add_hookspecs(hooks)
    for number, plugin in enumerate(plugins):
        if not manager.is_registered(plugin):
            manager.register(plugin, name=f"{getattr(plugin, '__name__', 'hooks')} ({number})")
    manager.check_pending()
    for function in hook_functions(manager):
        if iscoroutinefunction(function) or isasyncgenfunction(function):
            raise TypeError(f"the hook {function.__name__} is async, and hooks may not be")
    return manager


def hook_functions(manager: pluggy.PluginManager) -> Iterator[Any]:
    for caller in vars(manager.hook).values():
        yield from (each.function for each in caller.get_hookimpls())


def by_word(declared: Iterable[Declared]) -> dict[str, Declared]:
    """Each by its own word and its aliases. Of two that claim a word, the first has it."""
    table: dict[str, Declared] = {}
    for each in declared:
        for word in (_own_word(each), *each.aliases):
            table.setdefault(word, each)
    return table


def _own_word(declared: Command | Gear | Modifier | SurvivorType) -> str:
    return declared.word if isinstance(declared, Gear | Modifier) else declared.name


def claims(variant: Variant) -> set[str]:
    """The names that no other rule in force may use, each with its kind."""
    return {
        *(f"command /{word}" for word in by_word(variant.commands)),
        *(f"word {word}" for word in (*by_word(variant.gear), *by_word(variant.modifiers))),
        *(f"type {word}" for word in by_word(variant.types)),
        *(f"setting {setting.key}" for setting in variant.settings),
        *(f"timer {timer}" for timer in variant.timers),
    }


class Rulebook:
    def __init__(
        self, always: Sequence[Variant], installed: Mapping[str, Variant], names: Sequence[str]
    ) -> None:
        self.chosen = list(names)
        self.names = [name for name in names if name in installed]
        self.missing = [name for name in names if name not in installed]
        self.variants = on = [*always, *(installed[name] for name in self.names)]
        self._off = off = [variant for name, variant in installed.items() if name not in names]
        self.commands: Mapping[str, Command] = by_word(c for v in on for c in v.commands)
        self.types: Mapping[str, SurvivorType] = by_word(t for v in on for t in v.types)
        self.gear: Mapping[str, Gear] = by_word(g for v in on for g in v.gear)
        self.modifiers: Mapping[str, Modifier] = by_word(m for v in on for m in v.modifiers)
        self.settings = {setting.key: setting for v in on for setting in v.settings}
        self.timers: Set[str] = {timer for variant in on for timer in variant.timers}
        self.values = {
            key: self.settings[key].read(text)
            for variant in on
            for key, text in variant.values.items()
            if key in self.settings
        }
        self.resting_commands = {
            word: (command, variant.name)
            for variant in off
            for word, command in by_word(variant.commands).items()
            if word not in self.commands
        }
        self.extended = {
            word.partition(" ")[0]
            for word in (*self.commands, *self.resting_commands)
            if " " in word
        }
        """The commands that another extends, as `fix gear` does `fix`."""
        self.resting_modifiers: Mapping[str, tuple[Modifier, str]] = {
            word: (modifier, variant.name)
            for variant in off
            for word, modifier in by_word(variant.modifiers).items()
            if word not in self.modifiers
        }
        self.resting_settings = {setting.key: v.name for v in off for setting in v.settings}

    @cached_property
    def hook(self) -> pluggy.HookRelay:
        """Slow to build, and most combinations are only checked on the way to another."""
        return manager_for(plugin for variant in self.variants for plugin in variant.hooks).hook

    def value(self, setting: Setting[Any], overrides: Mapping[str, Any]) -> Any:
        """Later wins: the default, the rules in their order, and then `/set`."""
        return overrides.get(setting.key, self.values.get(setting.key, setting.default))

    def would_set(self, setting: Setting[int]) -> Mapping[str, int]:
        return {
            variant.name: setting.read(variant.values[setting.key])
            for variant in self._off
            if setting.key in variant.values and not variant.base
        }


def rule_name(text: str) -> str:
    """`Long Night` is `long-night`."""
    return "-".join(bare(text[:100]).replace("_", " ").split())
