"""Reads the files that people edit by hand, and names the cause when one cannot be read."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from sd_core.config.mistakes import Mistake
from sd_core.config.problem import Problem

# Between double quotes, TOML turns the \n of "decks\new.toml" into a line break.
_AS_WRITTEN = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})


def read_text(path: Path) -> str:
    refuse_backslash(path)
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Problem(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    """Raises a `Problem` that names the file and the likely cause."""
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Problem(f"{path} is not valid TOML: {explain_toml_error(text, error)}") from None


def refuse_backslash(path: Path) -> None:
    if "\\" in (written := path.as_posix().translate(_AS_WRITTEN)) and not path.exists():
        raise Problem(f"The path {written} has a backslash. Write / between its folders.")


def explain_toml_error(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The place and the likely cause. It never quotes the line, which may hold a secret."""
    return str(mistake_in_toml(text, str(error)))


def mistake_in_toml(text: str, error: str, *, quoting: bool = False) -> Mistake:
    """Nobody can count lines on a phone, so a text with no secrets is worth `quoting`."""
    place = re.search(r"line (\d+), column (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if quoting and line.strip():
        error = f"{error}: {line.strip()[:80]}"
    if error.startswith("Cannot declare"):
        return Mistake("mistake.heading_twice", error=error)
    if not place:
        return Mistake("mistake.toml", error=error)
    if line.lstrip().startswith(("```", "~~~")) or "```toml" in text:
        return Mistake("mistake.fence", error=error, fence="```")
    found = line[int(place[2]) - 1 :][:1]
    if found and not found.isascii() and not found.isprintable():
        name = unicodedata.name(found, "hidden character").lower()
        return Mistake("mistake.hidden", error=error, name=name, code=f"{ord(found):04X}")
    if line.count("{") > line.count("}"):
        return Mistake("mistake.brace", error=error, braces="{ }")
    if "\\" in line:
        return Mistake("mistake.backslash", error=error)
    is_unquoted = re.search("[“”„‘’«»]", line) or "Invalid value" in error
    return Mistake("mistake.quotes" if is_unquoted else "mistake.toml", error=error)
