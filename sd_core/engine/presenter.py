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
        self._fixed = cache(lambda key: self._text(Phrase(key, {})))

    def __call__(self, words: Words) -> Text:
        if type(words) is Phrase and not words.values:
            return self._fixed(words.key)
        return self._text(words) if words else ()

    def _text(self, words: Words) -> Text:
        spans: list[Span] = []
        self._write(spans, words, PLAIN)
        return merged(spans)

    def _write(self, spans: list[Span], words: Words | int, styles: frozenset[Style]) -> None:
        # Exact types, since `isinstance` is slow to say no to a Struct.
        if type(words) is Phrase:
            for literal, name, nouns in _compile(self.catalogue[words.key], styles):
                if name not in words.values:
                    spans.append(literal)
                    continue
                self._write(spans, value := words.values[name], literal.styles)
                if nouns:
                    spans.append(Span(f" {nouns[0] if value == 1 else nouns[-1]}", literal.styles))
        elif type(words) is Series:
            separator: list[Span] = []
            self._write(separator, words.separator, styles)
            for index, part in enumerate(words.parts):
                spans += separator if index else ()
                self._write(spans, part, styles)
        elif type(words) is Span:
            spans.append(replace(words, styles=words.styles | styles) if styles else words)
        else:
            spans.append(Span(str(words), styles))


def values_in(template: str) -> list[str]:
    return [name for _, name, _ in _compile(template, PLAIN) if name]


@cache
def _compile(template: str, around: frozenset[Style]) -> list[tuple[Span, str, list[str]]]:
    """Each piece as it is written, the value that it stands for if any, and its nouns."""
    pieces = []
    styles = PLAIN
    for index, token in enumerate(_TOKEN.split(template)):
        if token in _MARKS:
            styles ^= {_MARKS[token]}
        elif token:
            name, _, nouns = token[1:-1].partition(":") if index % 2 else ("", "", "")
            literal = Span(token, styles | around or PLAIN)
            pieces.append((literal, name, nouns.split("|") if nouns else []))
    return pieces
