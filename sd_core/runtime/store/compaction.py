"""Rewrites the file and empties its log, so that no copy of an erased row is left in either."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

_CHECK_EVERY = 10_000
"""Of SQLite's instructions."""


def compact(path: Path, must_stop: Callable[[], bool] = bool) -> bool:
    """False if it had to give way to someone else. It opens its own connection, for any thread."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        connection.set_progress_handler(must_stop, _CHECK_EVERY)
        try:
            connection.execute("VACUUM")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname not in ("SQLITE_BUSY", "SQLITE_INTERRUPT"):
                raise
            return False
    return empty_log(path)


def empty_log(path: Path) -> bool:
    """False if a reader, such as a backup, still needs it."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
