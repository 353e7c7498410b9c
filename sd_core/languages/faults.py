"""What can be wrong with one translated text. Such a text is left out, and English is shown."""

import re

from sd_core.api.reading.vocabulary import MOST_WORDS, word_key
from sd_core.api.words import WRITTEN
from sd_core.languages.grammar import Grammar
from sd_core.languages.originals import EXAMPLES, SHOWN_ONLY, ways_in, word_of
from sd_core.text.templates import fault_in_template, fault_in_text, fault_in_values

_COMMAND_WORD = re.compile(r"[\w\u0300-\u036f]+(?:-\w+)*")
_ONE_WORD = ("command", "type", "rule", "setting", "unit")


def fault_in(key: str, written: object, original: str, grammar: Grammar) -> str:
    """Empty if there is none."""
    if fault := fault_in_text(written):
        return fault
    text = str(written)
    if word := word_of(key):
        return _fault_in_words(word[0], ways_in(text))
    if key.startswith(EXAMPLES) and text.split()[0] != original.split()[0]:
        return f"keep {original.split()[0]} in English. The bot shows your word for it."
    if key.startswith(WRITTEN):
        return fault_in_values(text, original)
    return fault_in_template(text, original, grammar.forms.values())


def _fault_in_words(kind: str, ways: list[str]) -> str:
    for way in ways:
        if not word_key(way):
            return f'nobody could type "{way}".'
        if kind in _ONE_WORD and not _COMMAND_WORD.fullmatch(way):
            return f'"{way}" must be one word of letters, digits, _ and -. Part words with commas.'
        if len(way.split()) > MOST_WORDS and kind not in SHOWN_ONLY:
            return f'"{way}" has more than {MOST_WORDS} words.'
    return "" if ways else "write at least one word."
