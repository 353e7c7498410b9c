"""Converts every row of a table, a few at a time, and logs the progress."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import Any

from sd_core.runtime.store.damage import read_or_skip

_BATCH = 200
_SECONDS_BETWEEN_REPORTS = 2

log = logging.getLogger(__name__)


def convert_rows(
    connection: sqlite3.Connection, table: str, column: str, convert: Callable[[bytes], bytes]
) -> None:
    """What is damaged stays as it is, for the bot to skip and `check` to report."""
    for rows in batches(connection, table, column):
        for number, old in rows:
            if (new := read_or_skip(convert, old, table, number)) and new != old:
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
