"""The forms that a language gives a word. Its `language.toml` has the facts."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer
from msgspec import Struct

from sd_core.text.spelling import fold, without_piled_marks

_LETTERS = re.compile(r"[^\W_]+")
_LONGEST_WORD = 40


class Inflection(Struct, frozen=True):
    """Names are declined by rule, because by their stems "надо" would be Надя."""

    stemmer: str = ""
    """The name of a Snowball algorithm."""
    spelt_out: tuple[tuple[str, str], ...] = ()
    """Each letter that people also write another way, as `ü` is `ue`."""
    name_endings: tuple[tuple[str, str], ...] = ()
    """Each ending that a name may have, with one that takes its place in another case."""

    def spellings(self, name: str) -> set[str]:
        """The name as it is, with its letters spelt out, and the reverse."""
        long = short = unicodedata.normalize("NFC", name).lower()
        for letter, letters in self.spelt_out:
            long, short = long.replace(letter, letters), short.replace(letters, letter)
        return {name, long, short}

    def cases(self, key: str) -> set[str]:
        """The other cases of one folded word of a name."""
        return {
            key.removesuffix(old) + new
            for old, new in self.name_endings
            if key.endswith(old) and len(key) > max(len(old), 1)
        }

    def stems(self, text: str) -> list[str]:
        """A folded stem for each word."""
        words = _LETTERS.findall(unicodedata.normalize("NFC", without_piled_marks(text)).lower())
        return [_stem(self.stemmer, word[:_LONGEST_WORD]) for word in words]


@lru_cache(maxsize=8192)
def _stem(algorithm: str, word: str) -> str:
    if not algorithm:
        return fold(word)
    return fold(snowballstemmer.stemmer(algorithm).stemWord(word))


def stemmers() -> list[str]:
    return list(snowballstemmer.algorithms())
