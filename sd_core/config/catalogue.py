"""Message catalogues: TOML files of templates, so that a translation needs no code.

In a template, `{name}` is a value, `{count:die|dice}` is a number with its noun, and
`{count?is|are}` is that word alone. `**this**` is bold, `__this__` is italic, and a line to type
stands in backticks. Values are never read as markup.
"""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any


def load_wording(beside: str) -> dict[str, str]:
    """The catalogue `wording.toml` next to a module, whose `__file__` is given."""
    return dict(flatten(tomllib.loads(Path(beside).with_name("wording.toml").read_text("utf-8"))))


def flatten(tables: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, str(value)) for key, value in leaves(tables))


def leaves(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each value by its dotted key."""
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
