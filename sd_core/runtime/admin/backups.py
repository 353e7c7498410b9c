"""A backup is the SQLite file as it stood at one moment. Logins and keys are kept elsewhere."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

from sd_core.problem import Problem
from sd_core.runtime.store import RESTORED
from sd_core.runtime.store.database import FILE_NAME, format_of, read_only, verify
from sd_core.runtime.system.files import replacing
from sd_core.runtime.system.lock import sole_use_of

_PARTS = (FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm")


def require_elsewhere(path: Path, folder: Path) -> None:
    if path.resolve() in [(folder / name).resolve() for name in _PARTS]:
        raise Problem(f"{path} is where the games are kept. Name another file.")


def back_up(folder: Path, path: Path) -> None:
    """An earlier backup in that place stays, unless the new one is whole and sound."""
    require_elsewhere(path, folder)
    if not format_of(folder / FILE_NAME):
        raise Problem(f"There are no games in {folder}. Is that the right data folder?")
    with replacing(path) as draft:
        try:
            _copy(folder / FILE_NAME, draft, journal="DELETE")
        except sqlite3.OperationalError as error:
            raise Problem(f"Cannot write {path}: {error}.") from None
        verify(draft)


def restore(path: Path, folder: Path) -> Path | None:
    """Returns the folder that now holds the database that was replaced, if there was one."""
    require_elsewhere(path, folder)
    try:
        if not (path.is_file() and format_of(path)):
            raise Problem(f"There is no backup at {path}.")
        verify(path)
    except sqlite3.DatabaseError as error:
        raise Problem(f"{path} is not a sound backup ({error}). Nothing was changed.") from None
    with sole_use_of(folder), replacing(folder / FILE_NAME) as draft:
        _copy(path, draft, journal="WAL")
        # The copy keeps its format. If that is an older one, the bot migrates it when it starts.
        with closing(sqlite3.connect(draft)) as copy, copy:
            now = str(int(time.time()))
            copy.execute("REPLACE INTO adapter_state VALUES ('', ?, ?)", (RESTORED, now))
        return _put_aside(folder)


def _copy(source: Path, target: Path, *, journal: str) -> None:
    """Without the one-time codes, or a restore would revive those that were used since."""
    with read_only(source) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
        new.executescript(f"PRAGMA journal_mode = {journal}; DELETE FROM codes;")


def _put_aside(folder: Path) -> Path | None:
    if not (parts := [folder / name for name in _PARTS if (folder / name).exists()]):
        return None
    aside = Path(mkdtemp(prefix=time.strftime("replaced-%Y-%m-%d-"), dir=folder))
    for part in parts:
        part.rename(aside / part.name)
    return aside
