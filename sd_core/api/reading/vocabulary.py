"""The words that people type, in their own language. Rules know only the English ones."""

import re
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING

from msgspec import Struct

from sd_core.text.durations import read_duration
from sd_core.text.inflection import Inflection
from sd_core.text.spelling import bare, fold

if TYPE_CHECKING:
    from sd_core.api.reading.reader import Reader

MOST_WORDS = 4
"""In one expression, such as `fora do tipo`."""
_JOINTS = str.maketrans("-_", "  ")
_LETTERS = re.compile(r"[^\W\d]+(?:\.(?=\s|\d))?")
_LONGEST = 200


def word_key(text: str) -> str:
    """Two expressions with the same key are the same: `Clock-Every` is `clock every`."""
    return " ".join(bare(text).translate(_JOINTS).split())


class Vocabulary(Struct, frozen=True):
    """One language's words, and the English ones that cannot be mistaken for them."""

    meanings: Mapping[str, Mapping[str, str]] = {}
    """For each kind, the English word that a key stands for. Gear counts as a modifier."""
    values: Mapping[str, Set[str]] = {}
    """The keys of each small word. One key may mean several, as `a` does in Spanish."""
    ordinary: Set[str] = frozenset()
    """English words that are everyday words of this language, and so mean nothing to the game."""
    inflection: Inflection = Inflection("english")
    offered: bool = False
    """The text comes from a choice or a rule, which writes each name in the nominative."""

    def english(self, kind: str, text: str) -> str:
        """The English for a `command`, `type`, `gear`, `modifier`, `rule`, `setting` or `label`.

        Any other text comes back as `as_word` gives it.
        """
        kind = "modifier" if kind == "gear" else kind
        if meant := self.meanings.get(kind, {}).get(word_key(text)):
            return meant
        return "" if kind == "modifier" and bare(text) in self.ordinary else bare(text)

    def means(self, text: str, word: str) -> bool:
        """Whether the text is a way to say the small word that is `words.value.WORD`."""
        return word_key(text[:_LONGEST]) in self.values.get(word, (word,))

    def stems(self, text: str) -> list[str]:
        """Its words without their endings, so that `axes` can be found as `axe`."""
        return self.inflection.stems(text)

    def take(self, kind: str, reader: "Reader") -> str:
        """Reads the longest expression of that kind, or else one word, and gives its English."""
        ahead = reader.ahead(MOST_WORDS)
        known = self.meanings.get("modifier" if kind == "gear" else kind, {})
        for length in range(len(ahead) if known else 0, 1, -1):
            words = ahead[:length]
            meant = known.get(word_key(" ".join(word.key for word in words)))
            if meant and not any(word.gap for word in words[1:]):
                reader.at += length
                return meant
        return self.english(kind, reader.take().key)

    def duration(self, text: str) -> int | None:
        """The seconds in `10 Minuten`, `1,5 часа` or `10m`; else None."""
        units = self.meanings.get("unit")
        if not units or len(text) > _LONGEST:
            return read_duration(text)

        def in_english(found: re.Match[str]) -> str:
            word = found[0].rstrip(".")
            # `полчаса` and `Viertelstunde` are two words written as one.
            halves = ((word[:at], word[at:]) for at in range(3, len(word) - 2))
            both = (f"{units[a]} {units[b]}" for a, b in halves if a in units and b in units)
            return units.get(word) or next(both, "and" if self.means(word, "and") else word)

        english = _LETTERS.sub(in_english, re.sub(r"(?<=\d),(?=\d)", ".", fold(text)))
        return read_duration(re.sub(r"(?<=ty )and ", "", english))


ENGLISH_WORDS = Vocabulary()
"""It knows each word by itself, and none of the wording's other ways to say it."""
