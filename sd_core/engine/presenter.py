"""Turns words into rich text, from a catalogue of templates."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from sd_core.api import Campaign, Survivor
from sd_core.api.words import (
    Brief,
    Duration,
    Listing,
    Name,
    Phrase,
    Retold,
    Series,
    Term,
    Words,
    joined,
)
from sd_core.durations import show_duration
from sd_core.spelling import isolated
from sd_core.text import PLAIN, Span, Style, Text, excerpt, merged, plain

_TOKEN = re.compile(r"(\*\*|__|`|\{\w+(?::[^{}]*)?\})")
_MARKS = {"**": Style.BOLD, "__": Style.ITALIC, "`": Style.COMMAND}
_SPACE = re.compile(r"\s+")


class Presenter:
    """Makes text in one language."""

    def __init__(
        self,
        catalogue: Mapping[str, str],
        find: Callable[[str], str | None] = lambda key: None,
        *,
        strict: bool = False,
    ) -> None:
        """`find` is asked for keys that the catalogue lacks. `strict` is for tests: see `check`."""
        self.catalogue, self._find, self._strict = catalogue, find, strict

    def __call__(self, words: Words, campaign: Campaign | None = None) -> Text:
        """Survivors have the names that they now have in that campaign."""
        return merged(self._spans(words, PLAIN, campaign.survivors if campaign else ()))

    def template(self, key: str) -> str:
        """Raises `KeyError` if there is none."""
        template = self.catalogue.get(key)
        if template is None and (template := self._find(key)) is None:
            raise KeyError(key)
        return template

    def check(self, words: Words | int) -> None:
        """Raises for a phrase with no template, and if strict for one that lacks a value."""
        match words:
            case Phrase(key=key, values=values):
                template = self.template(key)
                if self._strict and (missing := set(values_in(template)) - set(values)):
                    raise ValueError(f'the phrase "{key}" is not given its {{{min(missing)}}}')
                for value in values.values():
                    self.check(value)
            case Series(parts=parts) | Listing(parts=parts):
                for part in parts:
                    self.check(part)
            case Brief():
                self.check(words.words)

    def _spans(
        self, words: Words | int, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        match words:
            case str() | int():
                return [Span(str(words), styles)] if words != "" else []
            case Phrase():
                return self._filled(words, styles, cast)
            case Span():
                return [replace(words, styles=words.styles | styles)]
            case Series():
                separator = self._spans(words.separator, styles, cast)
                parts = filter(None, (self._spans(part, styles, cast) for part in words.parts))
                return [span for part in parts for span in (*separator, *part)][len(separator) :]
            case Listing(parts=[*most, last]):
                values = {"most": joined(most, ", "), "last": last}
                return self._filled(Phrase("and", values), styles, cast)
            case Name() | Term() | Duration():
                return [Span(self._word(words, cast), styles)]
            case Brief():
                return _on_one_line(self._spans(words.words, styles, cast), words.most)
            case Retold():
                try:
                    return self._spans(words.words, styles, cast)
                except KeyError:
                    return self._spans(Series(words.as_told), styles, cast)
        return []

    def _word(self, word: Name | Term | Duration, cast: Sequence[Survivor]) -> str:
        if isinstance(word, Name):
            return isolated(_latest_name(word, cast))
        if isinstance(word, Duration):
            return show_duration(word.seconds)
        return word.word.title() if word.capital else word.word

    def _filled(
        self, words: Phrase, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        spans = []
        for literal, name, nouns in _compile(self.template(words.key), styles):
            if name not in words.values:
                spans.append(literal)
                continue
            spans += self._spans(value := words.values[name], literal.styles, cast)
            if nouns:
                spans.append(Span(f" {nouns[0] if value == 1 else nouns[-1]}", literal.styles))
        return spans


def _latest_name(name: Name, cast: Sequence[Survivor]) -> str:
    if 0 < name.survivor <= len(cast):
        now = cast[name.survivor - 1]
        if (now.first_name or now.name) == (name.first_name or name.name):
            return now.name
    return name.name


def _on_one_line(spans: Sequence[Span], most: int) -> list[Span]:
    text = tuple(replace(span, text=_SPACE.sub(" ", span.text)) for span in merged(spans))
    if len(whole := plain(text)) <= most:
        return list(text)
    return [*excerpt(text, 0, len(whole[: most - 1].rstrip())), Span("…")]


def values_in(template: str) -> list[str]:
    return [name for _, name, _ in _compile(template, PLAIN) if name]


@cache
def _compile(template: str, around: frozenset[Style]) -> list[tuple[Span, str, list[str]]]:
    """Each piece of a template, with the name of its value if it has one, and its nouns."""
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
