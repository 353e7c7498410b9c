"""The words of a deck, apart from its rules: what players read and translators translate."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from sd_director.deck.form import Deck

MEMORIES = frozenset({"helped", "left", "dead", "bitten", "sanctuary", "truth"})
"""The values that draw on what has happened in this game."""
VALUES = MEMORIES | {"name", "other", "token"}

_OPTIONAL = {"won", "lost", "then", "place"}
_REQUIRED = {"text", "do", "name", "token", "turn", "title", "about", "intro", "ending"}
_VALUE = re.compile(r"\{(\w+)\}")


def texts_of(deck: Deck) -> dict[str, str]:
    """Each text by its dotted key, such as `scenes.pharmacy.roll.fast.do`."""
    return {key: text for key, text in _all_texts(deck) if text.strip()}


def empty_texts(deck: Deck) -> list[str]:
    """The keys of those that a game cannot do without."""
    empty = (key for key, text in _all_texts(deck) if not text.strip())
    return [key for key in empty if key.rpartition(".")[2] not in _OPTIONAL]


def _all_texts(deck: Deck) -> Iterator[tuple[str, str]]:
    for key, value in flatten(msgspec.to_builtins(deck)):
        path = key.split(".", 3)
        if path[0] == "parties" and path[2] == "members":
            # The key is the survivor's name, which another script spells differently.
            yield key, path[3]
        elif path[0] in ("tags", "prompts") or key.rpartition(".")[2] in _OPTIONAL | _REQUIRED:
            yield key, str(value)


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
