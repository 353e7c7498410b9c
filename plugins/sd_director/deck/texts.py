"""The words of a deck, apart from its rules: what players read and translators translate."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct, structs

from sd_director.deck.form import Deck

TRACES = frozenset({"grave", "walker", "veteran"})
"""The values that draw on the game before this one."""
VALUES = TRACES | {
    "name", "other", "token", "helped", "left", "dead", "bitten", "sanctuary", "truth",
}  # fmt: skip

_OPTIONAL = {"won", "lost", "fled", "then", "deed", "place", "pick", "rumour"}
_REQUIRED = {"text", "do", "name", "token", "turn", "title", "about", "intro", "ending", "echo"}
_TABLES_OF_TEXT = {"tags", "prompts", "states", "answers"}
_MAY_BE_EMPTY = re.compile(r"places\.[^.]+\.text|cast\.[^.]+\.states\..+")
_VALUE = re.compile(r"\{(\w+)\}")


def texts_of(deck: Deck) -> dict[str, str]:
    """Each text by its dotted key, such as `scenes.pharmacy.roll.fast.do`."""
    return {key: text for key, text in _texts(deck) if text.strip()}


def empty_texts(deck: Deck) -> list[str]:
    """The keys of those that a game cannot do without."""
    return [key for key, text in _texts(deck) if not (text.strip() or _MAY_BE_EMPTY.match(key))]


def _texts(part: Struct, prefix: str = "") -> Iterator[tuple[str, str]]:
    for field, value in structs.asdict(part).items():
        if field in _REQUIRED or (field in _OPTIONAL and value.strip()):
            yield prefix + field, value
        elif isinstance(value, Struct):
            yield from _texts(value, f"{prefix}{field}.")
        elif isinstance(value, dict):
            for key, each in value.items():
                where = f"{prefix}{field}.{key}"
                if isinstance(each, Struct):
                    yield from _texts(each, f"{where}.")
                elif field in _TABLES_OF_TEXT:
                    yield where, each
                elif field == "counters" and "title" in each:
                    yield f"{where}.title", str(each["title"])
                elif field == "members":
                    # The key is the survivor's name, which another script spells differently.
                    yield where, key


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
