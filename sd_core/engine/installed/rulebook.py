"""One combination of rules, with a pluggy manager and tables of its own."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import pluggy
from msgspec.structs import replace

from sd_core.api import Campaign, Command, Counter, Gear, Modifier, Setting, SurvivorType, Variant
from sd_core.engine.installed.managers import manager_for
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


def _claims(variant: Variant, rival: Variant) -> set[str]:
    """The names that the rival may not use. Two rules may bring the very same command."""
    commands = (each for each in variant.commands if each not in rival.commands)
    return {
        *(f"command /{word}" for word in by_word(commands)),
        *(f"word {word}" for word in (*by_word(variant.gear), *by_word(variant.modifiers))),
        *(f"type {word}" for word in by_word(variant.types)),
        *(f"setting {setting.key}" for setting in variant.settings),
        *(f"counter {counter.name}" for counter in variant.counters),
        *(f"timer {timer}" for timer in variant.timers),
    }


def _changed(variant: Variant, other: Variant) -> set[str]:
    """The other's gear that a rule changes, which is no clash."""
    changed = (gear.word for gear in variant.gear if gear.changes is not None)
    return {f"word {word}" for word in by_word(other.gear).keys() & changed}


def _gear_of(variants: Sequence[Variant]) -> dict[str, Gear]:
    """Of two rules that change one field, the later wins."""
    declared = [gear for variant in variants for gear in variant.gear]
    table = by_word(sorted(declared, key=lambda gear: gear.changes is not None))
    for gear in declared:
        if gear.changes is not None and (old := table[gear.word]) is not gear:
            fields = {name: getattr(gear, name) for name in gear.changes}
            new = replace(old, **fields, costs=old.costs + gear.costs)
            table |= dict.fromkeys((old.word, *old.aliases), new)
    return table


class Clash(NamedTuple):
    other: str
    """The rule that has the name."""
    what: str
    """Such as `command /risk`."""


def find_clash(variant: Variant, others: Iterable[Variant]) -> Clash | None:
    for other in others:
        changed = _changed(variant, other) | _changed(other, variant)
        if shared := (_claims(variant, other) & _claims(other, variant)) - changed:
            return Clash(other.name, min(shared))
    return None


def _left_out(always: Sequence[Variant], chosen: Iterable[Variant]) -> dict[str, Clash]:
    kept, clashes = list(always), {}
    for variant in chosen:
        if clash := find_clash(variant, kept):
            clashes[variant.name] = clash
        else:
            kept.append(variant)
    return clashes


class Rulebook:
    """The rules that are on in a campaign: their hooks, and all that they declare."""

    def __init__(
        self, always: Sequence[Variant], installed: Mapping[str, Variant], names: Sequence[str]
    ) -> None:
        self.chosen = list(names)
        self.clashes = _left_out(always, (v for v in installed.values() if v.name in names))
        """An upgrade may bring a clash between rules that are on. The later one is left out."""
        self.names = [name for name in names if name in installed and name not in self.clashes]
        self.missing = [name for name in names if name not in self.names]
        self.variants = on = [*always, *(installed[name] for name in self.names)]
        self._off = off = [each for name, each in installed.items() if name not in self.names]

        self.commands: Mapping[str, Command] = by_word(each for v in on for each in v.commands)
        self.types: Mapping[str, SurvivorType] = by_word(each for v in on for each in v.types)
        self.gear: Mapping[str, Gear] = _gear_of(on)
        self.counters: Sequence[Counter] = [each for v in on for each in v.counters]
        self.explode = any(variant.explode for variant in on)
        self.modifiers: Mapping[str, Modifier] = by_word(each for v in on for each in v.modifiers)
        self.settings = {setting.key: setting for variant in on for setting in variant.settings}
        self.timers: Set[str] = {timer for variant in on for timer in variant.timers}
        self.values = {
            key: self.settings[key].read(text)
            for variant in on
            for key, text in variant.values.items()
            if key in self.settings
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
        """Built at first use, since many rulebooks are only checked for clashes."""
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
        else:
            default = self.values.get(setting.key, default)
        value = campaign.settings.get(setting.key, default)
        # It may have been set for a rule that had this key before a clash.
        return value if value is default or setting.is_of_its_kind(value) else default

    def would_set(self, setting: Setting[int]) -> Mapping[str, int]:
        return {
            variant.name: setting.read(variant.values[setting.key])
            for variant in self._off
            if setting.key in variant.values and not (variant.base or variant.replaces_zm)
        }


def rule_name(text: str) -> str:
    """`Long Night` is `long-night`."""
    return "-".join(bare(text[:100]).replace("_", " ").split())
