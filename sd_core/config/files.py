"""Reads the files that people edit by hand, and names the cause when one cannot be read."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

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
    return f"{error}. {_hint(text, str(error))}".strip()


def _hint(text: str, error: str) -> str:
    if error.startswith("Cannot declare"):
        return "A [heading] may stand only once in a file. Move these keys up under the first one."
    if not (place := re.search(r"line (\d+), column (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    if line.lstrip().startswith(("```", "~~~")) or "```toml" in text:
        return "It is still inside its Markdown fence. Keep only what is between the ``` lines."
    found = line[int(place[2]) - 1 :][:1]
    if found and not found.isascii() and not found.isprintable():
        name = unicodedata.name(found, "hidden character").lower()
        return f"There is a {name} (U+{ord(found):04X}) there. Delete it, or type a plain space."
    if "\\" in line:
        return "That line has a backslash. Write a path with /, and other text in 'single' quotes."
    if re.search("[“”„‘’«»]", line) or "Invalid value" in error:
        return 'Text goes in "straight" quotes.'
    return ""
