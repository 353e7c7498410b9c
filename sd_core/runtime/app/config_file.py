"""Finds the configuration file and the data folder, with no need of a plugin or a login."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs

from sd_core.config.files import read_toml, refuse_backslash
from sd_core.config.problem import Problem
from sd_core.runtime.app import environment

FILE_NAME = "config.toml"


def user_config_path() -> Path:
    return platformdirs.user_config_path("shotgun-diaries") / FILE_NAME


def find_config(given: Path | None) -> Path | None:
    if given or Path(FILE_NAME).exists():
        return given or Path(FILE_NAME)
    return path if (path := user_config_path()).exists() else None


def require_config(given: Path | None) -> Path | None:
    """None if the environment is all the configuration that there is."""
    if (path := find_config(given)) or environment.is_used_for(""):
        return path
    raise Problem(not_found())


def not_found() -> str:
    return (
        f"There is no config.toml here, nor at {user_config_path()}. "
        "Write one with `shotgun-diaries init`, or name one with --config."
    )


def data_dir_of(sections: Mapping[str, Any], path: Path | None) -> Path:
    """A path in the file starts from the file's folder, and a variable's from the current one."""
    if text := environment.text_of("", "data_dir"):
        start, name, text = Path(), environment.source_of("", "data_dir"), text.strip()
    else:
        start, name, text = path.parent if path else Path(), "data_dir", sections.get("data_dir")
    if not isinstance(text, str | None):
        raise Problem('data_dir must be text in quotes, such as "data".')
    try:
        folder = start / Path("data" if text is None else text).expanduser()
    except RuntimeError:
        raise Problem(f'{name}: there is no home folder for "{text}".') from None
    refuse_backslash(folder)
    return folder


def data_folder(given: Path | None, data_dir: Path | None) -> Path:
    """It checks no other key, because the bot runs on with a file that has a mistake in it."""
    if data_dir:
        return data_dir
    path = require_config(given)
    try:
        sections = read_toml(path) if path and not environment.text_of("", "data_dir") else {}
    except Problem as problem:
        raise Problem(f"{problem} Until it is mended, name the data folder with --data.") from None
    return data_dir_of(sections, path)
