"""Turns words into rich text, from a catalogue of templates."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple, Self

from msgspec.structs import replace

from sd_core.api import Campaign, Survivor
from sd_core.api.words import (
    WRITTEN,
    Brief,
    Dice,
    Duration,
    Listing,
    Name,
    Phrase,
    Retold,
    Series,
    Term,
    Words,
    as_part,
    joined,
    phrase,
)
from sd_core.text.durations import show_duration
from sd_core.text.spans import PLAIN, Part, Span, Style, Text, excerpt, merged, plain
from sd_core.text.spelling import isolated
from sd_core.text.templates import VALUE, values_in

_TOKEN = re.compile(r"(\*\*|__|`|\{\w+(?:[:?][^{}]*)?\})")
_WRITTEN_TOKEN = re.compile(r"(\{\w+\})")
SMALLEST_GROUPED = 10_000
_MARKS = {"**": Style.BOLD, "__": Style.ITALIC, "`": Style.COMMAND}
_SPACE = re.compile(r"\s+")


class Presenter:
    """Makes text in English. A `Translator` makes it in another language."""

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

    def finding(self, find: Callable[[str], str | None]) -> Self:
        """A copy that asks there for the keys that the catalogue lacks."""
        other = copy(self)
        other._find = find
        return other

    def template(self, key: str) -> str:
        """Raises `KeyError` if there is none."""
        if key.startswith(WRITTEN):
            return key.removeprefix(WRITTEN)
        template = self.catalogue.get(key)
        if template is None and (template := self._find(key)) is None:
            raise KeyError(key)
        return template

    def check(self, words: Words | int) -> None:
        """Raises for a phrase with no template, and if strict for one that lacks a value."""
        waiting = [words]
        for each in waiting:
            if isinstance(each, Phrase):
                self._check_phrase(each)
                waiting += each.values.values()
            elif isinstance(each, (Series, Listing)):
                waiting += each.parts
            elif isinstance(each, Brief):
                waiting.append(each.words)

    def _check_phrase(self, words: Phrase) -> None:
        key, template = words.key, self.template(words.key)
        strict = self._strict and not key.startswith(WRITTEN)
        if strict and (missing := set(values_in(template)) - set(words.values)):
            raise ValueError(f'the phrase "{key}" is not given its {{{min(missing)}}}')

    def _spans(
        self, words: Words | int, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        match words:
            case str():
                return [Span(str(words), styles)] if words else []
            case Phrase():
                return self._filled(words, styles, cast)
            case int():
                typed = Style.COMMAND in styles
                return [Span(str(words) if typed else self._number(words), styles)]
            case Span():
                return [replace(words, styles=words.styles | styles)]
            case Series():
                return self._series(words, styles, cast)
            case Listing(parts=[_, *_]) | Dice():
                inner = _faces(words) if isinstance(words, Dice) else self._listing(words.parts)
                return self._spans(inner, styles, cast)
            case Name() | Term() | Duration():
                time = words.at if isinstance(words, Duration) else 0
                return [Span(self._word(words, cast), styles, time=time)]
            case Brief():
                return _on_one_line(self._spans(words.words, styles, cast), words.most)
            case Retold():
                return self._retold(words, styles, cast)
        return []

    def _retold(
        self, retold: Retold, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        """What is told again pings nobody."""
        try:
            spans = self._spans(retold.words, styles, cast)
        except KeyError:
            spans = self._spans(Series(retold.as_told), styles, cast)
        return [replace(span, mention="") if span.mention else span for span in spans]

    def _series(
        self, series: Series, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        separator, spans = self._spans(series.separator, styles, cast), list[Span]()
        for part in series.parts:
            if more := self._spans(part, styles, cast):
                spans += separator + more if spans else more
        if series.part:
            return [span if span.part else replace(span, part=series.part) for span in spans]
        return spans

    def _word(self, word: Name | Term | Duration, cast: Sequence[Survivor]) -> str:
        if isinstance(word, Name):
            return isolated(_latest_name(word, cast))
        return self._duration(word.seconds) if isinstance(word, Duration) else self._term(word)

    def _term(self, term: Term) -> str:
        return term.word.title() if term.capital else term.word

    def _duration(self, seconds: float) -> str:
        return show_duration(seconds)

    def _number(self, number: int) -> str:
        return f"{number:,}" if abs(number) >= SMALLEST_GROUPED else str(number)

    def _listing(self, parts: Sequence[Words]) -> Words:
        return Phrase("and", {"most": joined(parts[:-1], ", "), "last": parts[-1]})

    def _form(self, key: str, count: int, forms: int) -> int:
        """Which of that phrase's plural forms goes with the count."""
        return 0 if count == 1 else -1

    def _filled(
        self, words: Phrase, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        spans = []
        key, markup = words.key, not words.key.startswith(WRITTEN)
        for literal, name, shown, forms in _compile(self.template(key), styles, markup):
            if name not in words.values:
                spans.append(literal)
                continue
            value = words.values[name]
            if shown:
                spans += self._spans(value, literal.styles, cast)
            if forms:
                form = forms[self._form(key, value, len(forms)) if isinstance(value, int) else -1]
                spans.append(Span(f" {form}" if shown else form, literal.styles))
        return spans


def _faces(dice: Dice) -> Words:
    def shown(faces: Sequence[int], hit: Part, miss: Part) -> Words:
        each = (
            as_part(hit, phrase("dice.hit", face=face))
            if face >= dice.hits_on
            else Span(str(face), part=miss)
            for face in faces
        )
        return joined(each, " ")

    afraid = shown(dice.faces[: dice.fear], Part.FEAR_HIT, Part.FEAR_MISS)
    others = shown(dice.faces[dice.fear :], Part.HIT, Part.MISS)
    return joined([afraid and phrase("dice.fear", faces=afraid), others], " ")


def _latest_name(name: Name, cast: Sequence[Survivor]) -> str:
    for now in cast:
        if now.id == name.survivor and (now.first_name or now.name) == (
            name.first_name or name.name
        ):
            return now.name
    return name.name


def _on_one_line(spans: Sequence[Span], most: int) -> list[Span]:
    text = tuple(replace(span, text=_SPACE.sub(" ", span.text)) for span in merged(spans))
    if len(whole := plain(text)) <= most:
        return list(text)
    return [*excerpt(text, 0, len(whole[: most - 1].rstrip())), Span("…")]


class _Piece(NamedTuple):
    literal: Span
    """For a value, it is shown only if the value is not given."""
    name: str = ""
    shows_value: bool = True
    forms: Sequence[str] = ()


@lru_cache(maxsize=2048)
def _compile(template: str, around: frozenset[Style], markup: bool) -> list[_Piece]:
    pieces = []
    styles = PLAIN
    for index, token in enumerate((_TOKEN if markup else _WRITTEN_TOKEN).split(template)):
        literal = Span(token, styles | around or PLAIN)
        if index % 2 and token in _MARKS:
            styles ^= {_MARKS[token]}
        elif index % 2 and (value := VALUE.fullmatch(token)):
            forms = value["forms"].split("|") if value["forms"] else ()
            pieces.append(_Piece(literal, value["name"], value["joint"] != "?", forms))
        elif token:
            pieces.append(_Piece(literal))
    return pieces
