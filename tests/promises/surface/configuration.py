"""The configuration's keys and words, and the environment variables. Nothing here logs in."""

import copy
import os
import re
import tomllib
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import tomli_w

from sd_core.api import Problem
from sd_core.testing import Table
from tests.promises.surface.python import parameters

LOCAL = "http://127.0.0.1:1"
LOGINS = {
    "telegram": {"token": "1:a", "api_url": LOCAL},
    "matrix": {"homeserver": LOCAL, "user": "@bot:localhost", "password": "a"},
}
_NONSENSE = "qqqqqqqq"


def example(path):
    sections = tomllib.loads(path.read_text("utf-8"))
    return sections | {name: sections[name] | login for name, login in LOGINS.items()}


def load(sections, rules=()):
    """Raises `Problem` if the bot refuses the configuration."""
    with TemporaryDirectory() as folder:
        Table(Path(folder), tomli_w.dumps(sections), rules=rules).close()


def keys(sections):
    """Puts nonsense in each place in turn. The bot's refusal lists what it knows there."""
    surface = {}
    for path, value in _places(sections):
        changed = {"": copy.deepcopy(sections)}
        *parents, last = "", *path
        holder = changed
        for key in parents:
            holder = holder[key]
        holder[last] = value | {_NONSENSE: {}} if isinstance(value, dict) else _NONSENSE
        place = "".join(f"{key}." for key in path if isinstance(key, str))
        for word in _known(changed[""]):
            name = place + word if isinstance(value, dict) else f"{place[:-1]} = {word}"
            surface[f"configuration {name}"] = {}
    return surface


def _places(value, path=()):
    if isinstance(value, dict | str):
        yield path, value
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(each, (*path, key))


def _known(sections):
    try:
        load(sections)
    except Problem as problem:
        listing = re.search(rf'(?i){_NONSENSE}". Known: ([^.]+)', str(problem))
        return listing[1].split(", ") if listing else []
    return []


def platforms():
    """Each section's defaults and required keys, and the variables that the bot really reads."""
    surface = {}
    for point in entry_points(group="shotgun_diaries.adapters"):
        if not hasattr(module := point.load(), "platform"):
            continue
        platform = module.platform()
        defaults = {
            key: {"default": facts["default"]} if "default" in facts else {}
            for key, facts in parameters(platform.settings).items()
        }
        surface[f"configuration [{point.name}]"] = {"parameters": defaults}
        for key in platform.secrets:
            variable = f"SHOTGUN_DIARIES_{point.name}_{key}".upper()
            if _replaces(variable, point.name, key):
                surface[f"environment {variable}"] = {}
    return surface


def variables(sections):
    """Sets one that is nonsense in each section. The refusal lists those that the bot knows."""
    known = []
    for name in sections:
        with patch.dict(os.environ, {f"SHOTGUN_DIARIES_{name}_{_NONSENSE}".upper(): "1"}):
            known += _known(sections)
    return {f"environment {variable}": {} for variable in known}


def _replaces(variable, platform, key):
    """The value in the file is not valid, so the bot can start only with the variable's."""
    with patch.dict(os.environ, {variable: "1:a"}):
        try:
            load({platform: LOGINS.get(platform, {}) | {key: 0}})
        except Problem:
            return False
    return True
