"""The SQLite file under everything: its format, its transactions and its lock."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any, cast

from sd_core.config.problem import Problem
from sd_core.runtime.store.damage import SoundRows, read_text
from sd_core.runtime.store.migrations import FORMAT, migrate_copy, migrate_file

FILE_NAME = "games.sqlite3"
_APPLICATION = int.from_bytes(b"SGDs")
_PAGE_SIZE = 2048
"""A step touches about twelve pages, each written whole, and most rows fit in one of this size."""
_QUICK_TO_VERIFY = 8 * 2**20
"""A larger file takes too long to verify at each start. `check` and `backup` verify it."""


class Database:
    """One connection to the file."""

    def __init__(self, folder: Path, *, create: bool, migrate: bool) -> None:
        """Raises `Problem`, and touches nothing, if the file is damaged, foreign or newer.

        A file of an older format is changed only with `migrate`. Without it, a temporary copy is
        migrated and opened, because an older bot may be running on the file.
        """
        self.path = opened = folder / FILE_NAME
        self.copy: TemporaryDirectory[str] | None = None
        self.refusal = ""
        """Why the disk refuses writes, from a failed write until the next that succeeds."""
        self.on_refusal: Callable[[], None] = lambda: None
        """Called whenever `refusal` is set or cleared."""
        try:
            found = format_of(self.path)
            fresh = not found
            if fresh and not create:
                raise Problem(f"There are no games in {folder}. Is that the right data folder?")
            if create and not fresh and self.path.stat().st_size < _QUICK_TO_VERIFY:
                verify(self.path)
            if fresh:
                self.path.touch(mode=0o600)
            elif found < FORMAT and migrate:
                migrate_file(self.path, found)
            elif found < FORMAT:
                self.copy = TemporaryDirectory(prefix="shotgun-diaries-")
                opened = Path(self.copy.name, FILE_NAME)
                migrate_copy(self.path, opened, found)
            self._connection = sqlite3.connect(opened, isolation_level=None, timeout=5)
            self._connection.text_factory = read_text
            self._connection.execute("PRAGMA secure_delete = ON")
            if fresh:
                self._create()
        except (sqlite3.OperationalError, OSError) as error:
            raise Problem(
                f"Cannot open {self.path}: {error}. Is the disk full, or the folder read-only?"
            ) from None
        except sqlite3.DatabaseError as error:
            raise damaged(self.path, error) from None

    def _create(self) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        self._connection.executescript(
            f"PRAGMA page_size = {_PAGE_SIZE}; PRAGMA journal_mode = WAL; BEGIN; {schema}"
            f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"
        )

    def __call__(self, statement: str, *values: object) -> sqlite3.Cursor:
        rows = SoundRows(self._connection)
        rows.statement = statement
        return rows.execute(statement, values)

    def with_damaged_rows(self, statement: str) -> sqlite3.Cursor:
        return self._connection.execute(statement)

    def one(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self(statement, *values).fetchone()
        return row[0] if row else None

    def text(self, statement: str, *values: object) -> str | None:
        """The same, for a column of text."""
        return cast(str | None, self.one(statement, *values))

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self(statement, *values)]

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[None]:
        """One that is not `durable` survives a kill, but perhaps not a power cut."""
        self(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        changes = self._connection.total_changes
        try:
            self("BEGIN IMMEDIATE")
            yield
            self("COMMIT")
        except BaseException as error:
            self._connection.rollback()
            if is_store_fault(error):
                self._note_refusal(str(error))
            raise
        if self._connection.total_changes != changes:
            self._note_refusal("")

    def _note_refusal(self, reason: str) -> None:
        if reason != self.refusal:
            self.refusal = reason
            self.on_refusal()

    def prune(self, table: str, number: str, time: str, *, before: float, keep: int) -> None:
        """Deletes old rows. They are numbered in order of time, so the newer ones are not read."""
        first_kept = self.one(
            f"SELECT {number} FROM {table} WHERE {time} >= ? ORDER BY {number}", before
        )
        last = self.one(f"SELECT max({number}) FROM {table}") or 0
        self(f"DELETE FROM {table} WHERE {number} < ?", max(first_kept or last + 1, last - keep))

    def close(self) -> None:
        self._connection.close()
        if self.copy:
            self.copy.cleanup()


class Table:
    """The queries of one table, or of a few that belong together."""

    def __init__(self, sql: Database) -> None:
        self._sql = sql


def damaged(path: Path, cause: object) -> Problem:
    return Problem(
        f"{path} is damaged ({cause}), and was left untouched. "
        "Put a backup in its place with `shotgun-diaries restore FILE`."
    )


def is_damage(error: BaseException | None) -> bool:
    """A malformed file raises `DatabaseError` itself. Every other fault raises a subclass."""
    return type(error) is sqlite3.DatabaseError


def is_store_fault(error: BaseException) -> bool:
    """Whether our disk or file has failed, and not the step. A plugin may use sqlite3 too."""
    if not (isinstance(error, sqlite3.OperationalError) or is_damage(error)):
        return False
    *_, (raiser, _) = walk_tb(error.__traceback__)
    return bool(raiser.f_globals.get("__name__", "").startswith("sd_core.runtime."))


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def verify(path: Path) -> None:
    """Reads all of the file. Raises `sqlite3.DatabaseError` if any of it is malformed."""
    with read_only(path) as peek:
        if peek.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")


def format_of(path: Path) -> int:
    """0 if there are no games. Refuses a newer format or another program's file. Only reads."""
    if not path.exists():
        return 0
    with read_only(path) as peek:
        application, version, tables = peek.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if tables and application != _APPLICATION:
        raise Problem(f"{path} is some other program's database. Choose another data folder.")
    if version > FORMAT:
        raise Problem(
            f"{path} has format {version}, and this release reads up to {FORMAT}. "
            "It was left untouched: upgrade shotgun-diaries."
        )
    return max(version, 1) if tables else 0
