"""What gains and harms share. Each describes, fits and applies itself.

A card is written for any party, so `fitted` gives what stands in a term's place for this one.
"""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import structs

from sd_core.api import (
    Effect,
)
from sd_director.terms.here import Here


class Term(Effect, frozen=True):
    """A gain or a harm, with its amount."""

    word: ClassVar[str]
    counts: ClassVar[bool] = True
    """It is written as a number, and two of them add up."""
    count: int = 1


def fit(now: Here, effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """The terms as they stand for this party, with those of one kind added up."""
    return merged(each for effect in effects for each in effect.fitted(now))


def merged(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    kept: dict[object, Effect] = {}
    for each in effects:
        if not isinstance(each, Term):
            kept[id(each)] = each
        elif each.counts:
            total = each.count + amount(kept.values(), type(each))
            kept[type(each)] = structs.replace(each, count=total)
        else:
            kept[type(each)] = each
    return tuple(each for each in kept.values() if not isinstance(each, Term) or each.count > 0)


def amount(effects: Iterable[Effect], kind: type[Term]) -> int:
    return sum(each.count for each in effects if isinstance(each, kind))
