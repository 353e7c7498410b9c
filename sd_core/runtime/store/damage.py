"""A damaged row is skipped, and reported once. `check` finds them all."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What decoding a damaged value can raise."""

T = TypeVar("T")

log = logging.getLogger(__name__)
reported: set[tuple[str, object]] = set()
"""The table and key of each damaged row that this process has met."""


def read_or_skip(read: Callable[[Any], T], stored: object, table: str, row: object) -> T | None:
    try:
        return read(stored)
    except UNREADABLE:
        report(table, row)
        return None


def report(table: str, row: object) -> None:
    if (table, row) not in reported:
        reported.add((table, row))
        log.error("Row %s of %s is damaged. Run `shotgun-diaries check`.", row, table)
