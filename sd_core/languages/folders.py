"""Finds the languages, and reads their files. A language may have a folder in each package."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sd_core.config import toml_errors
from sd_core.config.catalogue import leaves
from sd_core.languages import grammar
from sd_core.languages.grammar import Grammar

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
    glossary: dict[str, str] = {}
    """For translators only."""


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
            if tables := read_toml(path, faults):
                found[path.parent.name] = msgspec.convert(tables, Header)
        except msgspec.ValidationError as error:
            faults.append(f"{path}: {error}.")
    return found


def grammar_of(code: str, folders: Sequence[Folder], faults: list[str]) -> Grammar:
    for path in (each.path / code / grammar.FILE_NAME for each in reversed(folders)):
        try:
            facts = msgspec.json.decode(path.read_bytes(), type=Grammar)
            facts.duration(90_061), facts.list_patterns(2), facts.list_patterns(4)
        except FileNotFoundError:
            continue
        except Exception as error:
            faults.append(f"{path} is damaged ({error!r}). Delete it.")
        else:
            return facts
    return grammar.from_babel(code)


def lines_of(code: str, folders: Sequence[Folder], faults: list[str]) -> Iterator[Line]:
    for folder in folders:
        for path in sorted((folder.path / code).glob("[!.]*.toml")):
            if path.name != HEADER:
                for key, text in leaves(read_toml(path, faults)):
                    yield Line(path, key, text, folder.shipped)


def read_toml(path: Path, faults: list[str]) -> dict[str, Any]:
    """Empty if the file cannot be read."""
    try:
        return tomllib.loads(text := path.read_text("utf-8-sig"))
    except OSError as error:
        faults.append(f"{path} cannot be read: {error.strerror}.")
    except UnicodeDecodeError:
        faults.append(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    except tomllib.TOMLDecodeError as error:
        faults.append(toml_errors.describe(path, text, error))
    return {}
