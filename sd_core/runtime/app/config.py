"""The configuration, from its file and the environment, read and checked as a whole."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from sd_core.api import Variant, load_wording
from sd_core.config.catalogue import flatten
from sd_core.config.files import read_toml
from sd_core.config.sections import read_section, require_known
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.validation import validate
from sd_core.languages.library import LanguageOptions
from sd_core.ports import Platform, Problem
from sd_core.runtime import operators
from sd_core.runtime.app import clashes, environment, plugins
from sd_core.runtime.app.commands import ALWAYS_ON
from sd_core.runtime.app.config_file import data_dir_of, find_config, require_config
from sd_core.runtime.app.config_section import missing_keys, name_of, read_settings
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.store.rooms import platform_of

_SECTIONS = ("games", "monitoring")
_TOP_VARIABLES = ("data_dir", "operators")


class Games(Struct):
    default_rules: list[str] | None = None
    who_may_start: Literal["anyone", "admins"] = "anyone"
    solo: bool | None = None
    own_rules: Literal["zm", "admins", "nobody"] = "zm"
    language: str = "en"


class Monitoring(Struct):
    listen: str = ""

    def __post_init__(self) -> None:
        if self.listen and not self.address:
            raise ValueError(
                f'listen takes an address and a port, such as "127.0.0.1:9464", not "{self.listen}"'
            )

    @property
    def address(self) -> tuple[str, int] | None:
        found = re.fullmatch(r"([\w.-]+|\[[\w:.%]+\]):(\d{1,5})", self.listen.strip(), re.ASCII)
        return (
            (found[1].strip("[]"), int(found[2])) if found and 0 < int(found[2]) < 2**16 else None
        )


class _File(Struct):
    data_dir: str = "data"
    wording: str = ""
    operators: list[str] = []
    games: dict[str, Any] = {}
    monitoring: dict[str, Any] = {}


@dataclass(frozen=True)
class Config:
    """The whole configuration, checked, with its plugins loaded."""

    path: Path | None
    data_dir: Path
    games: GameOptions
    platforms: dict[str, tuple[Platform, Any]]
    """Those that are configured, each with its settings."""
    skipped: dict[str, list[str]]
    """A line about each plugin or rule that cannot be used, with the names of its rules."""
    monitoring: Monitoring

    @property
    def registry(self) -> Registry:
        return self.games.registry

    @property
    def faults(self) -> list[str]:
        return list(self.skipped)

    @property
    def operator_faults(self) -> list[str]:
        return [
            f"The operator {each} cannot be reached, since [{platform_of(each)}] is not configured."
            for each in sorted(self.games.operators)
            if platform_of(each) not in self.platforms
        ]

    @property
    def secrets(self) -> list[str]:
        values = (
            getattr(settings, key)
            for each, settings in self.platforms.values()
            for key in each.secrets
        )
        return [value for value in values if value]


def load_config(
    path: Path | None, *, more_rules: Sequence[Variant] = (), logins: bool = True
) -> Config:
    """With no path, the defaults. Raises `Problem` for any mistake.

    Without `logins` the platforms are left out, because only the running bot may have the secrets.
    """
    sections = read_toml(path) if path else {}
    adapters = plugins.installed(plugins.ADAPTERS)
    environment.refuse_misspelt(_TOP_VARIABLES, [*adapters, *_SECTIONS])
    for name in adapters:
        if not logins:
            sections.pop(name, None)
        elif environment.is_used_for(name) and not (path and _has_only_secrets(name)):
            sections.setdefault(name, {})
    try:
        return make_config(sections, path, more_rules=more_rules)
    except Problem as problem:
        raise Problem(f"{path}: {problem}" if path else str(problem)) from None


def rules_and_data(given: Path | None, data_dir: Path | None) -> Config:
    """For a command that reads campaigns by their rules, and logs in nowhere."""
    config = load_config(find_config(given) if data_dir else require_config(given), logins=False)
    return replace(config, data_dir=data_dir or config.data_dir)


def make_config(
    sections: Mapping[str, Any],
    path: Path | None,
    *,
    more_rules: Sequence[Variant] = (),
    strict: bool = False,
) -> Config:
    """With `strict`, a phrase that is not given one of its values is a fault."""
    adapters, variants = plugins.installed(plugins.ADAPTERS), plugins.installed(plugins.VARIANTS)
    own = _File.__struct_fields__
    for key, value in sections.items():
        require_known(key, [*own, *adapters, *variants], "key", "top level")
        if (key not in own or key in _SECTIONS) and not isinstance(value, dict):
            raise Problem(f"{key} must be a section: [{key}]")
    top = {key: sections[key] for key in own if key in sections}
    folder = path.parent if path else Path()
    platforms = {name: _platform(name, sections[name]) for name in adapters if name in sections}
    wording = {key: text for each, _ in platforms.values() for key, text in each.wording.items()}
    wording |= load_wording(str(operators.__file__))
    always = [*ALWAYS_ON, Variant(name="platforms", about="", wording=wording)]
    installed, foreign, faults = plugins.load_variants(sections, folder, always, taken=own)
    with _mentioning(faults):
        file = read_section(top | environment.values_for("", _File, _TOP_VARIABLES), _File, "")
        for_games = read_settings("games", Games, file.games)
        monitoring = read_settings("monitoring", Monitoring, file.monitoring)
    for variant in more_rules:
        validate(variant, [*always, *installed])
        installed.append(variant)
        foreign.add(variant.name)
    translation = dict(flatten(read_toml(folder / file.wording))) if file.wording else {}
    languages = LanguageOptions(
        folders=plugins.language_folders(folder),
        default=for_games.language,
        ascii_platforms=[name for name, (each, _) in platforms.items() if each.ascii_commands],
    )
    registry = Registry(
        always, installed, translation, strict=strict, languages=languages, foreign=foreign
    )
    registry.languages.required(for_games.language, name_of("games", "language"))
    faults |= clashes.with_the_game(registry)
    # An upgrade that brings a clash must not keep the bot from starting.
    lost = registry.rulebook([name for names in faults.values() for name in names]).missing
    defaults = [name for name in _default_rules(for_games, registry) if name not in lost]
    with _mentioning(faults):
        rules = registry.checked_rules(defaults, name_of("games", "default_rules"))
    anyone_may_start = for_games.who_may_start == "anyone"
    games = GameOptions(
        registry=registry,
        default_rules=rules,
        anyone_may_start=anyone_may_start,
        solo=anyone_may_start if for_games.solo is None else for_games.solo,
        own_rules=for_games.own_rules,
        operators=frozenset(map(_operator, file.operators)),
    )
    return Config(path, data_dir_of(top, path), games, platforms, faults, monitoring)


@contextmanager
def _mentioning(faults: Iterable[str]) -> Iterator[None]:
    """What seems a mistake in the configuration may be meant for a plugin that was skipped."""
    try:
        yield
    except Problem as problem:
        raise Problem(" ".join([str(problem), *faults])) from None


def _operator(written: str) -> str:
    name, _, key = (part.strip() for part in written.partition(":"))
    name, names = name.lower(), plugins.platform_names()
    platform = plugins.load_platform(name) if name in names else None
    if platform and re.fullmatch(platform.account_pattern, key):
        return f"{name}:{key}"
    examples = (
        f'"{each}:{plugins.load_platform(each).account_example}"'
        for each in ([name] if platform else names)
    )
    raise Problem(
        f'{name_of("", "operators")}: "{written}" is not the id of an account. '
        f"Write it like {' or '.join(examples)}."
    )


def _default_rules(games: Games, registry: Registry) -> list[str]:
    if games.default_rules is not None:
        return games.default_rules
    standard = [each for each in registry.installed.values() if each.default]
    names = [name for base in standard[:1] for name in (base.name, *base.brings)]
    return [name for name in names if name in registry.installed]


def _platform(name: str, section: Mapping[str, Any]) -> tuple[Platform, Any]:
    platform = plugins.load_platform(name)
    return platform, read_settings(name, platform.settings, section)


def _has_only_secrets(name: str) -> bool:
    """Whether the variables hold only this platform's secrets, and it needs more than those."""
    platform = plugins.load_platform(name)
    given = environment.values_for(name, platform.settings).keys()
    return bool(given and given <= set(platform.secrets) and missing_keys(platform.settings, given))
