"""Finds the languages, and reads their files. A language may have a folder in each package."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sd_core.config.catalogue import leaves
from sd_core.config.files import read_toml
from sd_core.config.problem import Problem
from sd_core.text.inflection import Inflection
from sd_core.text.spelling import fold

HEADER = "language.toml"


class Folder(Struct, frozen=True):
    """A `languages` folder, which has a folder for each language."""

    path: Path
    shipped: bool = False


class Header(Struct, forbid_unknown_fields=True):
    """`language.toml`, which makes a folder a language."""

    name: str
    also: list[str] = []
    """Other names that `/language` takes."""
    ordinary: list[str] = []
    stemmer: str = ""
    spelt_out: dict[str, str] = {}
    name_endings: dict[str, list[str]] = {}
    feminine: dict[str, list[str]] = {}
    keyboard: Annotated[str, Meta(pattern="^(.{32})?$")] = ""
    """If its layout is not Latin, the 32 letters on the keys from Q to the full stop."""
    glossary: dict[str, str] = {}
    """For translators only."""

    @property
    def inflection(self) -> Inflection:
        endings = (
            (fold(old), fold(new)) for old, all_ in self.name_endings.items() for new in all_
        )
        return Inflection(self.stemmer, tuple(self.spelt_out.items()), tuple(endings))


class Line(Struct, frozen=True):
    """One key of a file."""

    path: Path
    key: str
    text: object
    shipped: bool


def headers(folders: Sequence[Folder], faults: list[str]) -> dict[str, Header]:
    """By code. A later folder's header replaces an earlier one's."""
    found = {}
    for path in (path for each in folders for path in sorted(each.path.glob(f"*/{HEADER}"))):
        try:
            if tables := _tables(path, faults):
                found[path.parent.name] = msgspec.convert(tables, Header)
        except msgspec.ValidationError as error:
            faults.append(f"{path}: {error}.")
    return found


def lines_of(code: str, folders: Sequence[Folder], faults: list[str]) -> Iterator[Line]:
    for folder in folders:
        for path in sorted((folder.path / code).glob("[!.]*.toml")):
            if path.name != HEADER:
                for key, text in leaves(_tables(path, faults)):
                    yield Line(path, key, text, folder.shipped)


def _tables(path: Path, faults: list[str]) -> dict[str, Any]:
    """Empty if the file cannot be read."""
    try:
        return read_toml(path)
    except Problem as problem:
        faults.append(str(problem))
        return {}
