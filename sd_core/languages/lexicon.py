"""Builds a language's tables of typed words, and settles which of two that collide wins."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sd_core.api import Variant
from sd_core.api.vocabulary import Vocabulary, word_key
from sd_core.engine.installed.rulebook import by_word
from sd_core.languages.originals import SHOWN_ONLY, ways_in, word_of

_Meanings = dict[str, dict[str, str]]


def _table(kind: str) -> str:
    return "modifier" if kind == "gear" else kind


def _declared(variants: Iterable[Variant]) -> _Meanings:
    """The English words of these rules, aliases too."""
    found: _Meanings = defaultdict(dict)
    for variant in variants:
        words = {
            "command": {word: each.name for word, each in by_word(variant.commands).items()},
            "type": {word: each.name for word, each in by_word(variant.types).items()},
            "modifier": {word: each.word for word, each in by_word(variant.modifiers).items()}
            | {word: each.word for word, each in by_word(variant.gear).items()},
            "setting": {each.key: each.key for each in variant.settings},
            "rule": {variant.name: variant.name},
        }
        for kind, table in words.items():
            found[kind] |= {word_key(word): meant for word, meant in table.items()}
    return found


class Lexicon:
    """Words are added one key at a time. Of two that collide, the earlier stays."""

    def __init__(self, variants: Sequence[Variant], english: Mapping[str, str]) -> None:
        """`english` is the catalogue, which has the small words and the labels."""
        self._declared = _declared(variants)
        self._foreign = _declared(each for each in variants if not each.shipped)
        self._english = {
            word: ways_in(text) for key, text in english.items() if (word := word_of(key))
        }
        self._meanings: _Meanings = defaultdict(dict)
        self.ways: dict[tuple[str, str], list[str]] = {}
        """For each kind and English word, the language's words that are in force."""
        self.notes: list[str] = []

    def add(self, kind: str, word: str, ways: Iterable[str]) -> list[str]:
        """Returns what is wrong with those that it leaves out."""
        table, faults = _table(kind), []
        for way in ways:
            # `gear` follows `fix`, so it collides only with the other words that follow `fix`.
            key = word_key(f"{word.rpartition(' ')[0]} {way}" if kind == "command" else way)
            if self._foreign[table].get(key, word) != word:
                self.notes.append(
                    f'A plugin or house rule has the {kind} "{way}", so it is not {word}.'
                )
            elif kind == "command" and (other := self._declared[kind].get(key, word)) != word:
                faults.append(f'"{way}" is the English /{other}, which must work everywhere.')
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
        return Vocabulary(meanings, dict(values), barred)
