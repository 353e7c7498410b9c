"""What can be wrong with one translated text. Such a text is left out, and English is shown."""

import re

from sd_core.api.vocabulary import MOST_WORDS, word_key
from sd_core.api.words import WRITTEN
from sd_core.languages.grammar import Grammar
from sd_core.languages.originals import EXAMPLES, SHOWN_ONLY, ways_in, word_of
from sd_core.languages.presenter import VALUE

_COMMAND_WORD = re.compile(r"[\w\u0300-\u036f]+(?:-\w+)*")
_COMMAND_IN_LINE = re.compile(r"`/(\w+)")
_ONE_WORD = ("command", "type", "rule", "setting", "unit")


def fault_in(key: str, text: object, original: str, grammar: Grammar) -> str:
    """Empty if there is none."""
    if not isinstance(text, str) or not text.strip():
        return "write a text between quotation marks."
    if word := word_of(key):
        return _fault_in_words(word[0], ways_in(text))
    if key.startswith(EXAMPLES) and text.split()[0] != original.split()[0]:
        return f"keep {original.split()[0]} in English. The bot shows your word for it."
    wanted = {found["name"] for found in VALUE.finditer(original)}
    if wanted != {found["name"] for found in VALUE.finditer(text)}:
        values = ", ".join(f"{{{name}}}" for name in sorted(wanted)) or "none"
        return f"it must have the values of the English: {values}."
    return "" if key.startswith(WRITTEN) else _fault_in_template(text, original, grammar)


def _fault_in_words(kind: str, ways: list[str]) -> str:
    for way in ways:
        if not word_key(way):
            return f'nobody could type "{way}".'
        if kind in _ONE_WORD and not _COMMAND_WORD.fullmatch(way):
            return f'"{way}" must be one word of letters, digits, _ and -. Part words with commas.'
        if len(way.split()) > MOST_WORDS and kind not in SHOWN_ONLY:
            return f'"{way}" has more than {MOST_WORDS} words.'
    return "" if ways else "write at least one word."


def _fault_in_template(text: str, original: str, grammar: Grammar) -> str:
    for found in VALUE.finditer(text):
        if found["forms"] is not None and len(found["forms"].split("|")) != len(grammar.forms):
            examples = ", ".join(map(str, grammar.forms.values()))
            return f"{found[0]} needs {len(grammar.forms)} plural forms, for {examples}."
    rest, english = VALUE.sub("", text), VALUE.sub("", original)
    if {"{", "}"} & set(rest) - set(english):
        return "it has a brace that belongs to no value."
    for mark in ("**", "__", "`"):
        if rest.count(mark) % 2 > english.count(mark) % 2:
            return f"it has a {mark} that is never closed."
    commands = set(_COMMAND_IN_LINE.findall(original))
    if commands != set(_COMMAND_IN_LINE.findall(text)):
        names = ", ".join(f"`/{name}`" for name in sorted(commands)) or "none"
        return f"it must have the commands of the English, in English: {names}."
    return ""
