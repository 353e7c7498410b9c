"""Turns the words that rules name into rich text, from a catalogue of templates."""

import re
from collections.abc import Mapping
from functools import cache

from sd_core.api.words import Phrase, Series, Words
from sd_core.text import Span, Style, Text

_TOKEN = re.compile(r"(\*\*|__|`|\{\w+(?::[^{}]*)?\})")
_MARKS = {"**": Style.BOLD, "__": Style.ITALIC, "`": Style.COMMAND}
_PLAIN: frozenset[Style] = frozenset()

_Look = tuple[frozenset[Style], str, str]
"""A span's styles, link and mention."""
_Runs = list[tuple[_Look, list[str]]]


class Presenter:
    def __init__(self, catalogue: Mapping[str, str]) -> None:
        self.catalogue = catalogue

    def __call__(self, words: Words) -> Text:
        runs: _Runs = []
        self._write(runs, words, _PLAIN)
        return tuple(Span("".join(texts), *look) for look, texts in runs)

    def _write(self, runs: _Runs, words: Words | int, styles: frozenset[Style]) -> None:
        if isinstance(words, (str, int)):
            _append(runs, str(words), (styles, "", ""))
        elif isinstance(words, Phrase):
            self._fill(runs, words, styles)
        elif isinstance(words, Series):
            for index, part in enumerate(words.parts):
                if index:
                    self._write(runs, words.separator, styles)
                self._write(runs, part, styles)
        else:
            _append(runs, words.text, (words.styles | styles, words.link, words.mention))

    def _fill(self, runs: _Runs, phrase: Phrase, outer: frozenset[Style]) -> None:
        for literal, name, nouns, own in _compile(self.catalogue[phrase.key]):
            value, styles = phrase.values.get(name, literal), own | outer if own else outer
            self._write(runs, value, styles)
            if nouns:
                self._write(runs, f" {nouns[0] if value == 1 else nouns[-1]}", styles)


def _append(runs: _Runs, text: str, look: _Look) -> None:
    if runs and runs[-1][0] == look and not look[-1]:
        runs[-1][1].append(text)
    elif text:
        runs.append((look, [text]))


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
