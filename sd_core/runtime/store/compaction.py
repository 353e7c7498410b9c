"""Rewrites the file and empties its log, so that no copy of an erased row is left in either.

SQLite zeroes what it deletes. But about one row in some thousands has been moved within its page
before, and has left a fragment in the page's unused space. Only a rewrite removes that.
"""

import sqlite3
from contextlib import closing
from pathlib import Path


def compact(path: Path) -> bool:
    """False if another process is in the way."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        try:
            connection.execute("VACUUM")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            return False
    return empty_log(path)


def empty_log(path: Path) -> bool:
    """False if a reader, such as a backup, still needs it."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
