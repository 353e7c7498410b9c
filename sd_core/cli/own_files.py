"""The files that the bot keeps or is configured by, which no command may write over."""

from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from os import environ
from os.path import expanduser, isfile, realpath
from pathlib import Path

from sd_core.config.files import read_toml
from sd_core.config.problem import Problem
from sd_core.runtime.app import plugins
from sd_core.runtime.app.config_file import data_dir_of, find_config
from sd_core.runtime.store.database import FILE_NAME

_BESIDE_A_DATABASE = ("", "-wal", "-shm", "-journal")
_IN_THE_DATA_FOLDER = ("lock", "status.sock", "in-progress", "games.format-*.sqlite3", "replaced-*")
"""The names that are the bot's. A backup may have any other."""
_FILE_VARIABLES = "SHOTGUN_DIARIES_*_FILE"


def require_elsewhere(path: Path, config_path: Path | None, data_dir: Path | None) -> None:
    """Raises `Problem` if writing to `path` would change one of them, by whatever link."""
    for what, place in _places(find_config(config_path), data_dir):
        if _leads_into(path, place):
            raise Problem(f"{path} is where {what} kept. Name another file.")


def _places(config: Path | None, data_dir: Path | None) -> Iterator[tuple[str, Path]]:
    """Each is a file or a folder, whose name may be a pattern."""
    sections, folders = {}, [data_dir] if data_dir else []
    # With --data, a broken configuration must not stand in the way of a backup.
    with suppress(Problem):
        sections = read_toml(config) if config else {}
        folders.append(data_dir_of(sections, config))
    for folder in folders:
        database = realpath(folder / FILE_NAME)
        yield from (("the games are", Path(database + end)) for end in _BESIDE_A_DATABASE)
        for name in (*_IN_THE_DATA_FOLDER, *plugins.installed(plugins.ADAPTERS)):
            yield "the bot's own files are", folder / name
    beside = config.parent if config else Path()
    # Any section, a plugin's too, may name a file: the wording, a deck, an avatar.
    named = (beside / expanduser(text) for text in _texts_in(sections))  # noqa: PTH111
    secrets = (Path(environ[each].strip()) for each in environ if fnmatch(each, _FILE_VARIABLES))
    for file in filter(isfile, (*filter(None, [config]), *named, *secrets)):
        yield "a part of the configuration is", file
    yield "translations are", beside / plugins.LANGUAGES_FOLDER


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _leads_into(path: Path, place: Path) -> bool:
    target, folder = Path(realpath(path)), Path(realpath(place.parent))
    by_name = (each for each in (target, *target.parents) if each.parent == folder)
    if any(each.name == place.name or fnmatch(each.name, place.name) for each in by_name):
        return True
    existing = {place, *folder.glob(place.name)}
    files = existing | {inner for each in existing for inner in each.rglob("*")}
    return any(_is_same(each, file) for each in (target, target.parent) for file in files)


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return False
