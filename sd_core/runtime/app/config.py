"""The configuration file, read and checked as a whole."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from sd_core.api import Variant
from sd_core.catalogue import flatten
from sd_core.engine.registry import Registry
from sd_core.engine.vetting import vet
from sd_core.ports import Platform, Problem
from sd_core.runtime.app import plugins
from sd_core.runtime.app.commands import ALWAYS_ON
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.system.files import read_text
from sd_core.sections import read_section, require_known

FILE_NAME = "config.toml"


class Games(Struct):
    default_rules: list[str] | None = None
    who_may_start: Literal["anyone", "admins"] = "anyone"
    solo: bool | None = None


class _File(Struct):
    data_dir: str = "data"
    wording: str = ""
    games: Games = field(default_factory=Games)


@dataclass(frozen=True)
class Config:
    """The whole configuration, checked, with its plugins loaded."""

    path: Path | None
    data_dir: Path
    games: GameOptions
    platforms: dict[str, tuple[Platform, Any]]
    """Those that are configured, each with its settings."""
    faults: list[str]
    """What was skipped."""

    @property
    def registry(self) -> Registry:
        return self.games.registry

    @property
    def secrets(self) -> list[str]:
        values = (
            getattr(settings, key)
            for each, settings in self.platforms.values()
            for key in each.secrets
        )
        return [value for value in values if value]


def user_config_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("shotgun-diaries") / FILE_NAME


def find_config(given: Path | None) -> Path | None:
    if given or Path(FILE_NAME).exists():
        return given or Path(FILE_NAME)
    return path if (path := user_config_path()).exists() else None


def load_config(
    path: Path | None, *, more_rules: Sequence[Variant] = (), logins: bool = True
) -> Config:
    """With no path, the defaults. Raises `Problem` for any mistake.

    Without `logins` the platforms are left out, whose secrets may be in the bot's environment only.
    """
    sections = _read_toml(path) if path else {}
    for name in () if logins else plugins.installed(plugins.ADAPTERS):
        sections.pop(name, None)
    try:
        return make_config(sections, path, more_rules=more_rules)
    except Problem as problem:
        raise Problem(f"{path}: {problem}" if path else str(problem)) from None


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
        if key not in own and not isinstance(value, dict):
            raise Problem(f"{key} must be a section: [{key}]")
    file = read_section({key: sections[key] for key in own if key in sections}, _File, "")
    folder = path.parent if path else Path()
    platforms = {name: _platform(name, sections[name]) for name in adapters if name in sections}
    wording = {key: text for each, _ in platforms.values() for key, text in each.wording.items()}
    always = [*ALWAYS_ON, Variant(name="platforms", about="", shipped=True, wording=wording)]
    installed, faults = plugins.load_variants(sections, folder, always)
    for variant in more_rules:
        vet(variant, [*always, *installed])
        installed.append(variant)
    translation = dict(flatten(_read_toml(folder / file.wording))) if file.wording else {}
    registry = Registry(always, installed, translation, strict=strict)
    try:
        rules = registry.checked_rules(_default_rules(file.games, registry), "games.default_rules")
    except Problem as problem:
        # The rule that it lacks may be that of a plugin that was skipped.
        raise Problem(" ".join([str(problem), *faults])) from None
    anyone_may_start = file.games.who_may_start == "anyone"
    games = GameOptions(
        registry=registry,
        default_rules=rules,
        anyone_may_start=anyone_may_start,
        solo=anyone_may_start if file.games.solo is None else file.games.solo,
    )
    return Config(path, folder / _expanded(file.data_dir), games, platforms, faults)


def _expanded(data_dir: str) -> Path:
    try:
        return Path(data_dir).expanduser()
    except RuntimeError:
        raise Problem(f'data_dir: there is no home folder for "{data_dir}".') from None


def _default_rules(games: Games, registry: Registry) -> list[str]:
    if games.default_rules is not None:
        return games.default_rules
    standard = [each for each in registry.installed.values() if each.default]
    names = [name for base in standard[:1] for name in (base.name, *base.brings)]
    return [name for name in names if name in registry.installed]


def _platform(name: str, section: Mapping[str, Any]) -> tuple[Platform, Any]:
    platform = plugins.load_platform(name)
    return platform, read_settings(name, platform, section)


def variable_for(platform: str, key: str) -> str:
    return f"SHOTGUN_DIARIES_{platform}_{key}".upper()


def read_settings(name: str, platform: Platform, section: Mapping[str, Any]) -> Any:
    """A secret in the environment wins over one in the section."""
    variables = {key: os.environ.get(variable_for(name, key)) for key in platform.secrets}
    merged = {**section, **{key: value for key, value in variables.items() if value}}
    try:
        return read_section(merged, platform.settings, name)
    except Problem as problem:
        unset = [
            key for key in platform.secrets if key not in merged and f"`{key}`" in str(problem)
        ]
        hints = (f"Write it there, or set {variable_for(name, key)}." for key in unset)
        raise Problem(" ".join([str(problem), *hints])) from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise Problem(
            f'{path} is not valid TOML: {error}. Text goes in "straight" quotes, '
            "and what was copied from a web page may hide no-break spaces."
        ) from None
