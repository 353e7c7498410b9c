"""A damaged row is skipped, and reported once. `check` finds them all."""

import logging
import re
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What decoding a damaged value can raise."""

NOT_TEXT = object()
"""Stands for a text whose bytes are not UTF-8."""

T = TypeVar("T")

log = logging.getLogger(__name__)
reported: set[tuple[str, object]] = set()
"""The table and key of each damaged row that this process has met."""


def read_text(stored: bytes) -> object:
    """By itself, sqlite3 would raise the error that it also raises for a full disk."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return NOT_TEXT


class SoundRows(sqlite3.Cursor):
    """Skips the rows that hold `NOT_TEXT`."""

    statement = ""

    def __next__(self) -> Any:
        while NOT_TEXT in (row := super().__next__()):
            report(" or ".join(re.findall(r"FROM (\w+)", self.statement)), "?")
        return row

    def fetchone(self) -> Any:
        return next(self, None)

    def fetchall(self) -> list[Any]:
        return list(self)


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
