"""The names of release 1. The bot's newer names give way to a plugin that also claims them."""

import tomllib
from functools import cache
from pathlib import Path


def is_reserved(kind: str, name: str) -> bool:
    return name in _reserved()[kind]


@cache
def _reserved() -> dict[str, set[str]]:
    kinds = tomllib.loads(Path(__file__).with_name("reserved.toml").read_text("utf-8"))
    return {kind: set(names) for kind, names in kinds.items()}
