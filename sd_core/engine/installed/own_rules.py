"""A campaign holds only the hash of each of its own rules, and few of them stay in memory."""

from collections.abc import Callable
from hashlib import sha256
from typing import Generic, TypeVar

from sd_core.api import Mistake, Problem, Words, brief, joined, lines, phrase
from sd_core.api.words import clipped

_LONGEST_CAUSE = 600

_MOST_BYTES_KEPT = 3_000_000
"""Of the texts from which the values in one cache were read."""

T = TypeVar("T")
TextOf = Callable[[str, str], bytes | None]
"""Given a campaign's id and a text's, its JSON."""


def id_of(text: bytes) -> str:
    return sha256(text).hexdigest()[:32]


def cause_of(problem: Problem) -> Words:
    """For a room, where nobody has to write `house_rules.`"""
    if not isinstance(problem, Mistake):
        return clipped(str(problem), _LONGEST_CAUSE)
    values = dict(problem.values)
    if (what := f"mistake.what_{values.get('what')}") in Mistake.wording:
        values["what"] = phrase(what)
    where = problem.where.removeprefix("house_rules.")
    cause = brief(joined([where, phrase(problem.key, **values)], ": "), _LONGEST_CAUSE)
    return lines(cause, *map(cause_of, problem.others))


class Latest(Generic[T]):
    """A cache that is bounded in size too."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[object, tuple[T, int]] = {}

    def get(self, key: object, make: Callable[[], tuple[T, int]]) -> T:
        """`make` returns the value and its size."""
        kept = self._kept
        if not (found := kept.pop(key, None)):
            found = make()
            while len(kept) >= self._most or sum(n for _, n in kept.values()) > _MOST_BYTES_KEPT:
                del kept[next(iter(kept))]
        kept[key] = found
        return found[0]
