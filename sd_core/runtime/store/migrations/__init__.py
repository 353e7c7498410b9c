"""Brings older data up to the present format. One list serves every kind of file.

A backup is a copy of the database, and is migrated like one. Undo points are migrated with the
database or the export that holds them.
"""

import logging
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tinydb import TinyDB

from sd_core.config.problem import Problem
from sd_core.runtime.store.damage import read_text
from sd_core.runtime.store.migrations import format_2, format_3
from sd_core.runtime.system.files import replacing

log = logging.getLogger(__name__)


class Migration(NamedTuple):
    """Takes data from one format to the next."""

    database: Callable[[sqlite3.Connection], None]
    export: Callable[[TinyDB], None]


MIGRATIONS = [
    Migration(format_2.database, format_2.export),
    Migration(format_3.database, format_3.export),
]
FORMAT = len(MIGRATIONS) + 1


def migrate_file(path: Path, found: int) -> None:
    """Keeps a copy of the old file beside it. A failure or a kill leaves the file as it was."""
    kept = path.with_name(f"{path.stem}.format-{found}{path.suffix}")
    try:
        for unfinished in path.parent.glob(".writing-*"):
            shutil.rmtree(unfinished)
        with replacing(kept) as draft:
            _copy(path, draft)
        log.warning("Migrating the games to format %d. The old file is kept as %s.", FORMAT, kept)
        _migrate(path, found)
    except (sqlite3.OperationalError, OSError, Problem) as error:
        raise _failure(path, error) from None
    log.warning("The games are migrated.")


def migrate_copy(path: Path, copy: Path, found: int) -> None:
    try:
        _copy(path, copy)
        _migrate(copy, found)
    except sqlite3.OperationalError as error:
        raise _failure(path, error) from None


def migrate_export(export: TinyDB, found: int) -> None:
    for migration in MIGRATIONS[found - 1 :]:
        migration.export(export)


def _copy(source: Path, target: Path) -> None:
    old = sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)
    with closing(old), closing(sqlite3.connect(target)) as new:
        old.backup(new)
        new.execute("PRAGMA journal_mode = DELETE")


def _migrate(path: Path, found: int) -> None:
    """All in one transaction, which closing the connection rolls back if it is unfinished."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.text_factory = read_text
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[found - 1 :]:
            migration.database(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        connection.execute("COMMIT")


def _failure(path: Path, error: Exception) -> Problem:
    advice = "It needs free disk space of twice its size."
    cause = str(error).rstrip(".")
    return Problem(f"Cannot migrate {path} to format {FORMAT}: {cause}. It is unchanged. {advice}")
