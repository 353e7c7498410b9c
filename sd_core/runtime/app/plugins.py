"""Finds plugins by entry point, one by one, so that a broken one is named and skipped."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from sd_core.api import Variant
from sd_core.engine.installed.managers import hook_functions, manager_for
from sd_core.engine.installed.validation import require_own_slots, validate
from sd_core.languages.folders import Folder
from sd_core.ports import Platform, Problem, Terminal, hooks

VARIANTS, ADAPTERS = "shotgun_diaries.variants", "shotgun_diaries.adapters"
LANGUAGES = "shotgun_diaries.languages"
"""For a package that has translations and nothing else."""
LANGUAGES_FOLDER = "languages"
CORE_LANGUAGES = Path(__file__).parents[2] / LANGUAGES_FOLDER


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    """The bot's own come first, so that in a clash the other plugin is the one that is skipped."""
    points = sorted(entry_points(group=group), key=lambda point: (_is_foreign(point), point.name))
    return {point.name: point for point in points}


@cache
def _is_foreign(point: EntryPoint) -> bool:
    """Each look at a distribution's name parses all of its metadata."""
    return not point.dist or point.dist.name != "shotgun-diaries"


class Found(NamedTuple):
    rules: list[Variant]
    foreign: set[str]
    """The names of those that other packages bring."""
    faults: dict[str, list[str]]
    """A line about each plugin or rule that was skipped, with the names of its rules."""


def load_variants(
    sections: Mapping[str, Any], folder: Path, always: Sequence[Variant], taken: Collection[str]
) -> Found:
    """`taken` are the bot's own keys in the configuration. A wrong section is a `Problem`."""
    points = installed(VARIANTS)
    loaded: list[tuple[str, Variant]] = []
    faults: dict[str, list[str]] = {}
    for name, point in points.items():
        declared: list[Variant] = []
        try:
            if name in taken:
                declared = unconfigured(point)
                raise ValueError(f'"{name}" is a key of the bot\'s own configuration')
            declared = _declared_by(point.load(), sections.get(name, {}), folder)
            if _is_foreign(point):
                packages = (points[each].module.partition(".")[0] for each, _ in loaded)
                require_own_slots(point.module.partition(".")[0], {"sd_core", *packages})
            earlier = [*always, *(variant for _, variant in loaded)]
            for index, variant in enumerate(declared):
                validate(variant, [*earlier, *declared[:index]])
        except Problem:
            raise
        except (Exception, SystemExit) as error:
            why = " ".join(str(error).split()).rstrip(".")
            fault = f'The plugin "{name}" is skipped: {type(error).__name__}: {why}.'
            faults[fault] = [variant.name for variant in declared]
        else:
            loaded += ((name, variant) for variant in declared)
    firm = {rule.name for _, rule in loaded if not rule.gives_way}
    loaded = [(name, rule) for name, rule in loaded if not (rule.gives_way and rule.name in firm)]
    # A name goes to the bot's own rule, then to one from the configuration, then to a plugin's.
    owners: dict[str, tuple[str, Variant]] = {}
    for name, rule in sorted(loaded, key=lambda x: (_is_foreign(points[x[0]]), x[0] in sections)):
        owner, kept = owners.setdefault(rule.name, (name, rule))
        if kept is not rule:
            both = f'"{owner}" and "{name}" both have a rule named "{rule.name}".'
            faults[f'{both} That of "{name}" is skipped.'] = [rule.name]
    foreign = {rule for rule, (name, _) in owners.items() if _is_foreign(points[name])}
    return Found([rule for _, rule in loaded if owners[rule.name][1] is rule], foreign, faults)


def _declared_by(module: object, section: Mapping[str, Any], folder: Path) -> list[Variant]:
    manager = manager_for([module])
    if (found := manager.hook.variants(config=section, folder=folder)) is None:
        raise ValueError("it declares no rules: it needs a function `variants` marked @hookimpl")
    declared = list(found)
    others = [each.__name__ for each in hook_functions(manager) if each.__name__ != "variants"]
    if others and not any(module in variant.hooks for variant in declared):
        raise ValueError(f"its hook {others[0]} would never be called: it is in no Variant's hooks")
    return declared


def unconfigured(point: EntryPoint) -> list[Variant]:
    """The rules that a plugin has with no section in the configuration, if it can do without."""
    try:
        return _declared_by(point.load(), {}, Path())
    except (Exception, SystemExit):
        return []


def language_folders(beside_config: Path) -> list[Folder]:
    """The bot's own, then those of other packages, then the admin's."""
    points = [p for group in (VARIANTS, ADAPTERS, LANGUAGES) for p in installed(group).values()]
    found = [
        Folder(path, shipped=not _is_foreign(point))
        for point in sorted(points, key=_is_foreign)
        if (path := languages_of(point))
    ]
    own = Folder(beside_config / LANGUAGES_FOLDER)
    return list(dict.fromkeys([Folder(CORE_LANGUAGES, shipped=True), *found, own]))


def languages_of(point: EntryPoint) -> Path | None:
    """The folder beside the entry point's module. The module itself is not imported."""
    try:
        spec = find_spec(point.module)
    except (Exception, SystemExit):
        return None
    return Path(spec.origin).with_name(LANGUAGES_FOLDER) if spec and spec.origin else None


def load_platform(name: str) -> Platform:
    if not isinstance(platform := _adapter_hooks(name).platform(), Platform):
        raise Problem(f"[{name}] is not a chat platform. Take that section out.")
    return platform


def platform_names() -> list[str]:
    """A broken adapter is not on offer. It is named once its section asks for it."""
    names = []
    for name in installed(ADAPTERS):
        with suppress(Problem):
            load_platform(name)
            names.append(name)
    return names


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
