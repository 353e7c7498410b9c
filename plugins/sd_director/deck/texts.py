"""The words of a deck, apart from its rules: what players read and translators translate."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from sd_director.deck.form import Deck

TRACES = frozenset({"grave", "walker", "veteran"})
"""The values that draw on the game before this one."""
VALUES = TRACES | {
    "name", "other", "token", "helped", "left", "dead", "bitten", "sanctuary", "truth",
}  # fmt: skip

_OPTIONAL = {"won", "lost", "fled", "then", "deed", "place", "pick", "rumour"}
_REQUIRED = {"text", "do", "name", "token", "turn", "title", "about", "intro", "ending", "echo"}
_MAY_BE_EMPTY = re.compile(r"places\.[^.]+\.text|cast\.[^.]+\.states\..+")
_ALL_TEXT = re.compile(r"(?:tags|prompts|cast\.[^.]+\.states|questions\.[^.]+\.answers)\..+")
_VALUE = re.compile(r"\{(\w+)\}")


def texts_of(deck: Deck) -> dict[str, str]:
    """Each text by its dotted key, such as `scenes.pharmacy.roll.fast.do`."""
    return {key: text for key, text in _all_texts(deck) if text.strip()}


def empty_texts(deck: Deck) -> list[str]:
    """The keys of those that a game cannot do without."""
    empty = (key for key, text in _all_texts(deck) if not text.strip())
    return [
        k for k in empty if k.rpartition(".")[2] not in _OPTIONAL and not _MAY_BE_EMPTY.match(k)
    ]


def _all_texts(deck: Deck) -> Iterator[tuple[str, str]]:
    for key, value in flatten(msgspec.to_builtins(deck)):
        path = key.split(".")
        if path[0] == "parties" and path[2] == "members":
            # The key is the survivor's name, which another script spells differently.
            yield key, key.split(".", 3)[3]
        elif _ALL_TEXT.match(key) or (path[-1] in _OPTIONAL | _REQUIRED and not _is_a_rule(path)):
            yield key, str(value)


def _is_a_rule(path: list[str]) -> bool:
    """`change.do` is one, and `choose.change.do` is a label."""
    is_named = path[-3:-2] in (["choose"], ["also"], ["results"]) or (
        len(path) == 3 and path[0] not in ("opening", "finale")
    )
    return path[-2] in ("if", "gain", "cost", "change", "otherwise") and not is_named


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
