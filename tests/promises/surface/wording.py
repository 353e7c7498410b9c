"""The keys that an admin's wording file may name, with the values that each takes."""

import json
import re
import tomllib
from collections import defaultdict
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path


def files(folders=()):
    """The English phrases, and those that have gone but are still accepted."""
    return [
        path
        for folder in folders or packages()
        for name in ("wording.toml", "retired.toml")
        for path in sorted(folder.rglob(name))
        if "languages" not in path.relative_to(folder).parts
    ]


def packages():
    names = {each.module.partition(".")[0] for each in distribution("shotgun-diaries").entry_points}
    return [Path(import_module(name).__file__).parent for name in sorted(names)]


def templates(paths):
    """Pairs of a dotted key and its template."""
    for path in paths:
        yield from _flat(tomllib.loads(path.read_text("utf-8")))


def _flat(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)


def phrases(paths):
    values = defaultdict(set)
    for key, template in templates(paths):
        values[key].update(re.findall(r"\{(\w+)", template))
    return {f"phrase {key}": {"values": sorted(names)} for key, names in values.items()}


def as_toml(phrases):
    """A wording file with these templates, given by dotted key."""
    return "".join(
        f"{'.'.join(map(_quoted, key.split('.')))} = {_quoted(template)}\n"
        for key, template in phrases.items()
    )


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)
