"""A backup is the SQLite file as it stood at one moment. Logins and keys are kept elsewhere."""

import json
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory, mkdtemp

from sd_core.config.problem import Problem
from sd_core.runtime.admin.damage import DamagedRow, damaged_rows
from sd_core.runtime.store import BACKED_UP, GONE_BACK_TO, RESTORED, ROOMS_IN_PLAY
from sd_core.runtime.store.database import FILE_NAME, Database, format_of, read_only, verify
from sd_core.runtime.system.files import replacing
from sd_core.runtime.system.lock import sole_use_of

_PARTS = (FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm")


def back_up(folder: Path, path: Path) -> None:
    """Raises `Problem` if the games are damaged, after saving what there is of them.

    An earlier backup in that place stays, unless the new one is at least as sound.
    """
    if not format_of(folder / FILE_NAME):
        raise Problem(f"There are no games in {folder}. Is that the right data folder?")
    with replacing(path) as draft:
        try:
            _copy(folder / FILE_NAME, draft, journal="DELETE")
            _note(draft, {BACKED_UP: int(time.time())})
        except sqlite3.OperationalError as error:
            raise Problem(f"Cannot write {path}: {error}.") from None
        verify(draft)
        if (damage := _damage_in(draft)) and _is_sounder(path, damage):
            draft.replace(beside := path.with_name(f"{path.name}.damaged"))
            raise Problem(
                f"{_summary(damage)}, so the earlier backup {path} was left as it is. Today's "
                f"games are in {beside}. `shotgun-diaries check` says more."
            )
    if damage:
        raise Problem(f"{_summary(damage)}, in {path} too. `shotgun-diaries check` says more.")


def _damage_in(backup: Path) -> set[DamagedRow]:
    """It reads a copy, because opening a database can change its file."""
    with TemporaryDirectory(dir=backup.parent) as folder:
        copyfile(backup, Path(folder, FILE_NAME))
        with closing(Database(Path(folder), create=False, migrate=False)) as sql:
            return set(damaged_rows(sql))


def _is_sounder(backup: Path, damage: set[DamagedRow]) -> bool:
    """Whether that file is a backup that lacks some of this damage."""
    try:
        verify(backup)
        return not damage <= _damage_in(backup)
    except (sqlite3.DatabaseError, Problem):
        return False


def _summary(damage: set[DamagedRow]) -> str:
    campaigns = sorted(row.campaign for row in damage if row.table == "campaigns")
    if campaigns:
        return f"Campaign {', '.join(campaigns)} is damaged and cannot be read"
    return f"Some rows of {', '.join(sorted({row.table for row in damage}))} are damaged"


def restore(path: Path, folder: Path) -> Path | None:
    """Returns the folder that now holds the database that was replaced, if there was one."""
    if path.resolve() in [(folder / name).resolve() for name in _PARTS]:
        raise Problem(f"{path} is where the games are kept. Name another file.")
    try:
        if not (path.is_file() and format_of(path)):
            raise Problem(f"There is no backup at {path}.")
        verify(path)
    except sqlite3.DatabaseError as error:
        raise Problem(f"{path} is not a sound backup ({error}). Nothing was changed.") from None
    with sole_use_of(folder), replacing(folder / FILE_NAME) as draft:
        _copy(path, draft, journal="WAL")
        # The copy keeps its format. If that is an older one, the bot migrates it when it starts.
        with read_only(path) as backup:
            query = "SELECT value FROM adapter_state WHERE platform = '' AND key = ?"
            # The backups of release 1 do not hold their time.
            [made] = backup.execute(query, (BACKED_UP,)).fetchone() or [int(path.stat().st_mtime)]
        notes = {RESTORED: int(time.time()), GONE_BACK_TO: made, BACKED_UP: None}
        _note(draft, {**notes, ROOMS_IN_PLAY: json.dumps(_rooms_in_play(folder / FILE_NAME))})
        return _put_aside(folder)


def _rooms_in_play(path: Path) -> list[str]:
    """A game that began after the backup is lost, and its room must hear of that too."""
    with suppress(sqlite3.DatabaseError), read_only(path) as peek:
        query = "SELECT id FROM rooms WHERE campaign IS NOT NULL AND typeof(id) = 'text'"
        return [room for [room] in peek.execute(query)]
    return []


def _note(path: Path, values: Mapping[str, object]) -> None:
    with closing(sqlite3.connect(path)) as copy, copy:
        for key, value in values.items():
            copy.execute("DELETE FROM adapter_state WHERE platform = '' AND key = ?", (key,))
            if value is not None:
                copy.execute("INSERT INTO adapter_state VALUES ('', ?, ?)", (key, str(value)))


def _copy(source: Path, target: Path, *, journal: str) -> None:
    """It drops the one-time codes, or a restore would make used ones valid again."""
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
