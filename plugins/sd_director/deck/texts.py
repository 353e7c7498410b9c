"""The words of a deck, apart from its rules: what players read and translators translate."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from sd_director.deck.form import Deck

MEMORIES = frozenset({"helped", "left", "dead", "bitten", "sanctuary", "truth"})
"""The values that draw on what has happened in this game."""
VALUES = MEMORIES | {"name", "other", "token"}

_FIELDS = {
    "text", "won", "lost", "do", "then", "place", "name", "token", "turn",
    "title", "about", "intro", "ending",
}  # fmt: skip
_VALUE = re.compile(r"\{(\w+)\}")


def texts_of(deck: Deck) -> dict[str, str]:
    """Each text by its dotted key, such as `scenes.pharmacy.roll.fast.do`."""
    return {
        key: text
        for key, text in flatten(msgspec.to_builtins(deck))
        if text and isinstance(text, str) and _is_text(key.split("."))
    }


def _is_text(path: list[str]) -> bool:
    return path[0] in ("tags", "prompts") or (path[-1] in _FIELDS and path[-2] != "members")


def flatten(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def values_in(text: str) -> set[str]:
    return set(_VALUE.findall(text))


def has_stray_brace(text: str) -> bool:
    return not {"{", "}"}.isdisjoint(_VALUE.sub("", text))


def fill(text: str, values: Mapping[str, str]) -> str:
    return _VALUE.sub(lambda found: values.get(found[1], found[0]), text)
