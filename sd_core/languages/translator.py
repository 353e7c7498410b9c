"""Makes text in a language other than English."""

import re
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from sd_core.api import Campaign, Survivor
from sd_core.api.words import Phrase, Series, Term, Words
from sd_core.languages.grammar import Grammar
from sd_core.languages.presenter import Presenter
from sd_core.languages.typed_lines import TypedLines
from sd_core.text.spans import Span, Style, Text

_ENDS_IN_SHORT_UNIT = re.compile(r"\d\s?[^\W\d]+\.$")


class Translator(Presenter):
    """A phrase that the language lacks is shown in English, with the language's words in it."""

    def __init__(
        self,
        english: Presenter,
        texts: Mapping[str, str],
        find: Callable[[str], str | None],
        grammar: Grammar,
        lines: TypedLines,
        *,
        ascii_commands: bool = False,
    ) -> None:
        super().__init__(english.catalogue, find)
        self._texts, self._grammar, self._lines = texts, grammar, lines
        self._ascii_commands = ascii_commands

    def __call__(self, words: Words, campaign: Campaign | None = None) -> Text:
        return tuple(
            replace(span, text=self._lines.line(span.text, ascii_commands=self._ascii_commands))
            if Style.COMMAND in span.styles
            else span
            for span in super().__call__(words, campaign)
        )

    def template(self, key: str) -> str:
        return self._texts.get(key) or super().template(key)

    def _filled(
        self, words: Phrase, styles: frozenset[Style], cast: Sequence[Survivor]
    ) -> list[Span]:
        """The dot of a unit, as in `10 Min.`, also serves as the full stop of its sentence."""
        spans: list[Span] = []
        for span in super()._filled(words, styles, cast):
            is_extra = span.text[:1] == "." and spans and _ENDS_IN_SHORT_UNIT.search(spans[-1].text)
            spans.append(replace(span, text=span.text[1:]) if is_extra else span)
        return spans

    def _form(self, key: str, count: int, forms: int) -> int:
        is_english = key in self.catalogue and key not in self._texts
        if is_english or forms != len(self._grammar.forms):
            return super()._form(key, count, forms)
        return self._grammar.form(count)

    def _number(self, number: int) -> str:
        return self._grammar.number(number)

    def _duration(self, seconds: float) -> str:
        return self._grammar.duration(seconds)

    def _term(self, term: Term) -> str:
        word = self._lines.term(term.kind, term.word)
        return word[:1].upper() + word[1:] if term.capital else word

    def _listing(self, parts: Sequence[Words]) -> Words:
        if not (patterns := self._grammar.list_patterns(len(parts))):
            return super()._listing(parts)
        pieces: list[Words] = []
        endings: list[Words] = []
        for part, pattern in zip(parts, patterns, strict=False):
            before, _, rest = pattern.partition("{0}")
            between, _, after = rest.partition("{1}")
            pieces += before, part, between
            endings.insert(0, after)
        return Series((*pieces, parts[-1], *endings))
