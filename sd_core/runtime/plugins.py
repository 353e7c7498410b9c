"""Finds plugins by entry point, one by one, so that a broken one is named and skipped."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from sd_core.api import API_VERSION, Variant
from sd_core.engine.rulebook import manager_for, rule_name
from sd_core.ports import Platform, Problem, Terminal, hooks

VARIANTS, ADAPTERS = "shotgun_diaries.variants", "shotgun_diaries.adapters"


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=group), key=lambda p: p.name)}


def load_variants(sections: Mapping[str, Any]) -> tuple[list[Variant], list[str]]:
    """The rules, and a line about each plugin that was skipped. A wrong section is a `Problem`."""
    variants: dict[str, Variant] = {}
    faults = []
    for name, point in installed(VARIANTS).items():
        try:
            declared = list(
                manager_for([point.load()]).hook.variants(config=sections.get(name, {}))
            )
            for variant in declared:
                _vet(variant)
        except Problem:
            raise
        except Exception as error:
            faults.append(f'The plugin "{name}" is skipped: {type(error).__name__}: {error}')
            continue
        for variant in declared:
            if variants.setdefault(variant.name, variant) is not variant:
                faults.append(
                    f'The rule "{variant.name}" of "{name}" is skipped: its name is taken.'
                )
    return list(variants.values()), faults


def _vet(variant: Variant) -> None:
    if variant.api > API_VERSION:
        raise ValueError(f"it needs API version {variant.api}, and this release has {API_VERSION}")
    if variant.name != rule_name(variant.name):
        raise ValueError(f'the rule "{variant.name}" should be named "{rule_name(variant.name)}"')
    manager_for(variant.hooks)


def load_platform(name: str) -> Platform:
    if not isinstance(platform := _adapter_hooks(name).platform(), Platform):
        raise Problem(f"[{name}] is not a chat platform. Take that section out.")
    return platform


def platform_names() -> list[str]:
    return [name for name in installed(ADAPTERS) if _adapter_hooks(name).platform()]


def packages() -> set[str]:
    return {p.module.partition(".")[0] for g in (VARIANTS, ADAPTERS) for p in installed(g).values()}


def load_terminal() -> tuple[str, Terminal]:
    for name in installed(ADAPTERS):
        terminal: Terminal | None = _adapter_hooks(name).terminal()
        if terminal:
            return name, terminal
    raise Problem("No terminal adapter is installed. Install shotgun-diaries again.")


def _adapter_hooks(name: str) -> pluggy.HookRelay:
    manager = pluggy.PluginManager("shotgun_diaries")
    manager.add_hookspecs(hooks)
    try:
        manager.register(installed(ADAPTERS)[name].load())
        manager.check_pending()
    except Exception as error:
        raise Problem(f'The adapter "{name}" cannot be loaded: {error}') from error
    return manager.hook
