"""Explains a TOML syntax error to someone who edits the file by hand."""

import re
import unicodedata
from pathlib import Path
from tomllib import TOMLDecodeError


def describe(path: Path, text: str, error: TOMLDecodeError) -> str:
    return f"{path} is not valid TOML: {explain_toml_error(text, error)}"


def explain_toml_error(text: str, error: TOMLDecodeError) -> str:
    """The place and the likely cause. It never quotes the line, which may hold a secret."""
    return f"{error}. {_hint(text, str(error))}".strip()


def _hint(text: str, error: str) -> str:
    if error.startswith("Cannot declare"):
        return "A [heading] may stand only once in a file. Move these keys up under the first one."
    if not (place := re.search(r"line (\d+), column (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    found = line[int(place[2]) - 1 :][:1]
    if found and not found.isascii() and not found.isprintable():
        name = unicodedata.name(found, "hidden character").lower()
        return f"There is a {name} (U+{ord(found):04X}) there. Delete it, or type a plain space."
    if "\\" in line:
        return "Put text that has a backslash in 'single' quotes."
    if re.search("[“”„‘’«»]", line) or "Invalid value" in error:
        return 'Text goes in "straight" quotes.'
    return ""
