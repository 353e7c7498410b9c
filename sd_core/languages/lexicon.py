"""Builds a language's tables of typed words, and reports those that clash."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sd_core.api import Variant
from sd_core.api.reading.vocabulary import Vocabulary, word_key
from sd_core.languages.originals import SHOWN_ONLY, ways_in, word_of


class _Claim(NamedTuple):
    """What an English word stands for, and the rule that declares it."""

    word: str
    variant: Variant

    def describe(self, kind: str) -> str:
        what = f"/{self.word}" if kind == "command" else f"{kind} {self.word}"
        return f'{what} of the rule "{self.variant.name}"' if self.variant.about else what


def _table(kind: str) -> str:
    return "modifier" if kind == "gear" else kind


def _declared(variant: Variant) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Each kind and word, with its aliases."""
    yield from (("command", each.name, each.aliases) for each in variant.commands)
    yield from (("type", each.name, each.aliases) for each in variant.types)
    yield from (("modifier", each.word, each.aliases) for each in variant.modifiers)
    yield from (("modifier", each.word, each.aliases) for each in variant.gear)
    yield from (("setting", each.key, ()) for each in variant.settings)
    if variant.about:
        yield "rule", variant.name, ()


class Lexicon:
    """A word means one thing of its kind. Of two that clash, the English or the earlier stays."""

    def __init__(self, variants: Sequence[Variant], english: Mapping[str, str]) -> None:
        """`english` is the catalogue, which has the small words and the labels."""
        self._declared: dict[str, dict[str, _Claim]] = defaultdict(dict)
        for variant in variants:
            for kind, word, aliases in _declared(variant):
                for way in (word, *aliases):
                    self._declared[kind][word_key(way)] = _Claim(word, variant)
        self._released: set[tuple[str, str]] = set()
        self._english = {
            each: ways_in(text) for key, text in english.items() if (each := word_of(key))
        }
        self._meanings: dict[str, dict[str, str]] = defaultdict(dict)
        self.ways: dict[tuple[str, str], list[str]] = {}
        """For each kind and English word, the language's words that are in force."""

    def release(self, translated: Iterable[tuple[str, str]]) -> None:
        """What has a word in this language needs no English one, but commands work everywhere."""
        self._released = {(_table(kind), word) for kind, word in translated if kind != "command"}

    def add(self, kind: str, word: str, ways: Iterable[str]) -> list[str]:
        """Returns what is wrong with those that it leaves out."""
        table, faults = _table(kind), []
        for way in ways:
            # `gear` follows `fix`, so it collides only with the other words that follow `fix`.
            key = word_key(f"{word.rpartition(' ')[0]} {way}" if kind == "command" else way)
            claim = self._declared[table].get(key)
            if claim and claim.word != word and (table, claim.word) not in self._released:
                faults.append(f'"{way}" is the English {claim.describe(table)}.')
            elif (other := self._meanings[table].get(key, word)) != word:
                faults.append(f'"{way}" already means {other}.')
            else:
                self.ways.setdefault((kind, word), []).append(way)
                if kind not in ("value", *SHOWN_ONLY):
                    self._meanings[table][key] = word
        return faults

    def vocabulary(
        self, ordinary: Iterable[str] = (), *, english_first: bool = False
    ) -> Vocabulary:
        """A word in both languages has this language's meaning, unless `english_first`."""
        barred = set() if english_first else set(map(word_key, ordinary))
        meanings = {kind: dict(table) for kind, table in self._meanings.items()}
        values: dict[str, set[str]] = defaultdict(set)
        for (kind, word), ways in self.ways.items():
            if kind == "value":
                values[word] = set(map(word_key, ways))
        taken = set() if english_first else barred.union(*values.values())
        for kind, word in self._english.keys() | self.ways.keys():
            keys = set(map(word_key, self._english.get((kind, word), [word])))
            if kind == "value":
                values[word] |= keys - taken
            elif kind == "label":
                meanings[kind] = dict.fromkeys(keys - barred, word) | meanings.get(kind, {})
        for kind, table in self._declared.items() if english_first else ():
            meanings[kind] = {k: v for k, v in meanings.get(kind, {}).items() if k not in table}
        return Vocabulary(meanings, dict(values), barred, offered=english_first)
