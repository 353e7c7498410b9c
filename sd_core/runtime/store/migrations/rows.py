"""Converts every row of a table, a few at a time, and logs the progress."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import Any

_BATCH = 200
_SECONDS_BETWEEN_REPORTS = 2

log = logging.getLogger(__name__)


class DamagedRow(Exception):
    """Its message names the row."""


def convert_rows(
    connection: sqlite3.Connection,
    table: str,
    column: str,
    convert: Callable[[bytes], bytes],
    *,
    named_by: str,
) -> None:
    """`named_by` is the column that tells the admin whose row is damaged."""
    for rows in batches(connection, table, f"{named_by}, {column}"):
        for number, name, old in rows:
            try:
                new = convert(old)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise DamagedRow(f"a row of {table}, for {name}, is damaged") from error
            if new != old:
                query = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
                connection.execute(query, (new, number))


def batches(connection: sqlite3.Connection, table: str, columns: str) -> Iterator[list[Any]]:
    """Each row starts with its rowid."""
    [total] = connection.execute(f"SELECT count(*) FROM {table}").fetchone()
    query = f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
    done, last, reported = 0, -1, time.monotonic()
    while rows := connection.execute(query, (last, _BATCH)).fetchall():
        yield rows
        done, last = done + len(rows), rows[-1][0]
        if done == total or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            log.info("Migrating %s: %d of %d.", table, done, total)
            reported = time.monotonic()
