"""Turns the words that rules name into rich text, from a catalogue of templates."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from sd_core.api.words import Phrase, Series, Words
from sd_core.text import Span, Style, Text

_TOKEN = re.compile(r"(\*\*|__|`|\{\w+(?::[^{}]*)?\})")
_MARKS = {"**": Style.BOLD, "__": Style.ITALIC, "`": Style.COMMAND}


class Presenter:
    def __init__(self, catalogue: Mapping[str, str]) -> None:
        self.catalogue = catalogue

    def __call__(self, words: Words) -> Text:
        text: list[Span] = []
        for span in self._spans(words, frozenset()):
            last = text[-1] if text else None
            if last and last.styles == span.styles and not (last.mention or span.mention):
                text[-1] = Span(last.text + span.text, last.styles)
            elif span.text:
                text.append(span)
        return tuple(text)

    def _spans(self, words: Words | int, styles: frozenset[Style]) -> Iterator[Span]:
        if isinstance(words, Phrase):
            yield from self._fill(words, styles)
        elif isinstance(words, Series):
            for index, part in enumerate(words.parts):
                if index:
                    yield from self._spans(words.separator, styles)
                yield from self._spans(part, styles)
        elif isinstance(words, Span):
            yield Span(words.text, words.styles | styles, words.link, words.mention)
        else:
            yield Span(str(words), styles)

    def _fill(self, phrase: Phrase, outer: frozenset[Style]) -> Iterator[Span]:
        for literal, name, nouns, styles in _compile(self.catalogue[phrase.key]):
            value = phrase.values.get(name, literal)
            yield from self._spans(value, styles | outer)
            if nouns:
                yield Span(f" {nouns[0] if value == 1 else nouns[-1]}", styles | outer)


def values_in(template: str) -> list[str]:
    return [name for _, name, _, _ in _compile(template) if name]


@cache
def _compile(template: str) -> list[tuple[str, str, list[str], frozenset[Style]]]:
    """Each piece's text, the value that it stands for if any, its nouns, and its styles."""
    pieces = []
    styles: frozenset[Style] = frozenset()
    for index, token in enumerate(_TOKEN.split(template)):
        if token in _MARKS:
            styles ^= {_MARKS[token]}
        elif token:
            name, _, nouns = token[1:-1].partition(":") if index % 2 else ("", "", "")
            pieces.append((token, name, nouns.split("|") if nouns else [], styles))
    return pieces
