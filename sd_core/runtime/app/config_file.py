"""Finds and reads the configuration file. It loads no plugin, so `status` starts quickly."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sd_core.config import toml_errors
from sd_core.config.problem import Problem
from sd_core.runtime.app import environment
from sd_core.runtime.system.files import read_text

FILE_NAME = "config.toml"


def user_config_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("shotgun-diaries") / FILE_NAME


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
        return start / Path("data" if text is None else text).expanduser()
    except RuntimeError:
        raise Problem(f'{name}: there is no home folder for "{text}".') from None


def peek_at_data_dir(path: Path | None) -> Path:
    """If the file is broken, it reads only that key's line, because the bot may still run."""
    text = read_text(path) if path else ""
    line = re.search(r"(?m)^[ \t]*data_dir\b.*", text)
    for part in (text, line[0].strip() if line else ""):
        with suppress(tomllib.TOMLDecodeError):
            return data_dir_of(tomllib.loads(part), path)
    return data_dir_of(read_toml(path) if path else {}, path)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Problem(toml_errors.describe(path, text, error)) from None
