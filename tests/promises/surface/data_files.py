"""What the shipped decks and languages use, since people's own files and habits rely on it too."""

import re
import tomllib
from collections import defaultdict

from tests.promises.surface.wording import packages, templates

_NAMED_BY_THE_AUTHOR = re.compile(
    r"(^(?:scenes|complications|strangers|prompts|epilogues|parties|tags)|\.choose|\.members)\.[^.]+"
)
_KEYS_WITH_FIXED_WORDS = ("when", "stake", "gear", "fate")


def decks(paths=()):
    """Each key, with the fixed words and the values in braces that it takes."""
    takes = defaultdict(set)
    for key, text in templates(paths or _shipped("decks/*.toml")):
        is_fixed = key.rpartition(".")[2] in _KEYS_WITH_FIXED_WORDS
        words = [text] if is_fixed else re.findall(r"\{\w+\}", text)
        takes[_NAMED_BY_THE_AUTHOR.sub(r"\1.NAME", key)].update(words)
    return {f"deck {key}": {"takes": sorted(words)} for key, words in takes.items()}


def languages(paths=()):
    """The keys of each `language.toml`, and the words that people type in each language."""
    surface = {}
    for path in paths or _shipped("languages/*/*.toml"):
        name, tables = f"language {path.parent.name}", tomllib.loads(path.read_text("utf-8"))
        if path.name == "language.toml":
            surface[name] = {"keys": sorted(tables), "also": tables["also"]}
        for kind, words in tables.get("words", {}).items():
            if kind not in ("attachment", "fate"):
                surface |= {
                    f"{name} {kind} {english}": {"words": re.split(r",\s*", own)}
                    for english, own in words.items()
                }
    return surface


def _shipped(pattern):
    return [path for folder in packages() for path in sorted(folder.glob(pattern))]
