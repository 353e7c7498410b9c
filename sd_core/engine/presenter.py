"""Turns the words that rules name into rich text, from a catalogue of templates."""

import re
from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from sd_core.api.words import Phrase, Series, Words
from sd_core.text import PLAIN, Span, Style, Text, merged

_TOKEN = re.compile(r"(\*\*|__|`|\{\w+(?::[^{}]*)?\})")
_MARKS = {"**": Style.BOLD, "__": Style.ITALIC, "`": Style.COMMAND}


class Presenter:
    def __init__(self, catalogue: Mapping[str, str]) -> None:
        self.catalogue = catalogue

    def __call__(self, words: Words) -> Text:
        if not words:
            return ()
        spans: list[Span] = []
        self._write(spans, words, PLAIN)
        return merged(spans)

    def _write(self, spans: list[Span], words: Words | int, styles: frozenset[Style]) -> None:
        if isinstance(words, str):
            spans.append(Span(words, styles))
        elif isinstance(words, Phrase):
            for literal, name, nouns, own in _compile(self.catalogue[words.key]):
                look = own | styles if styles else own
                if name not in words.values:
                    spans.append(Span(literal, look))
                    continue
                self._write(spans, value := words.values[name], look)
                if nouns:
                    spans.append(Span(f" {nouns[0] if value == 1 else nouns[-1]}", look))
        elif isinstance(words, Series):
            for index, part in enumerate(words.parts):
                if index:
                    self._write(spans, words.separator, styles)
                self._write(spans, part, styles)
        elif isinstance(words, Span):
            spans.append(replace(words, styles=words.styles | styles) if styles else words)
        else:
            spans.append(Span(str(words), styles))


def values_in(template: str) -> list[str]:
    return [name for _, name, _, _ in _compile(template) if name]


@cache
def _compile(template: str) -> list[tuple[str, str, list[str], frozenset[Style]]]:
    """Each piece's text, the value that it stands for if any, its nouns, and its styles."""
    pieces = []
    styles = PLAIN
    for index, token in enumerate(_TOKEN.split(template)):
        if token in _MARKS:
            styles ^= {_MARKS[token]}
        elif token:
            name, _, nouns = token[1:-1].partition(":") if index % 2 else ("", "", "")
            pieces.append((token, name, nouns.split("|") if nouns else [], styles or PLAIN))
    return pieces
