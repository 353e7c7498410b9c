"""A campaign holds only the hash of each of its own rules, and few of them stay in memory."""

from collections.abc import Callable
from hashlib import sha256
from typing import Generic, TypeVar

MOST_KEPT, MOST_BYTES_KEPT = 32, 3_000_000
"""Registries, and bytes of the texts that they were read from."""

T = TypeVar("T")
TextOf = Callable[[str, str], bytes | None]
"""Given a campaign's id and a text's, its JSON."""


def id_of(text: bytes) -> str:
    return sha256(text).hexdigest()[:32]


class Latest(Generic[T]):
    """A cache that is bounded in size too."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[T, int]] = {}

    def get(self, key: object, make: Callable[[], tuple[T, int]]) -> T:
        """`make` returns the value and its size."""
        kept = self._kept
        if not (found := kept.pop(key, None)):
            found = make()
            while len(kept) >= MOST_KEPT or sum(n for _, n in kept.values()) > MOST_BYTES_KEPT:
                del kept[next(iter(kept))]
        kept[key] = found
        return found[0]
