"""Finds survivors' names in a command's text."""

import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from sd_core.api.model import Survivor
from sd_core.api.reading import LONGEST_NAME, Reader, Word, key_of, name_key, sets_off
from sd_core.api.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.words import Refusal, listed
from sd_core.text.spelling import fold, nearest


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[tuple[str, ...], ...]:
    """A name's words, and the same without the emoji or brackets that are attached to them."""
    letters = "".join(
        c if unicodedata.category(c)[0] in "LMN" or c == "'" else " " for c in fold(name)
    )
    return name_key(name), name_key(letters)


class Names:
    """The survivors, and the mentions in one message, by which they can be named."""

    def __init__(
        self,
        survivors: Sequence[Survivor],
        mentions: Mapping[str, Survivor],
        log: dict[str, int],
        vocabulary: Vocabulary = ENGLISH_WORDS,
    ) -> None:
        """`log` records which survivor each typed name meant."""
        self._survivors = survivors
        self._mentions = mentions
        self._log = log
        self._vocabulary = vocabulary

    @cached_property
    def _whole(self) -> dict[tuple[str, ...], tuple[str, Survivor]]:
        named = [*((each.name, each) for each in self._survivors), *self._mentions.items()]
        return {name_key(name): (name, survivor) for name, survivor in named}

    @cached_property
    def _by_word(self) -> dict[str, list[Survivor]]:
        by_word: dict[str, list[Survivor]] = {}
        for survivor in self._survivors:
            for word in set(chain(*_spellings(survivor.name))):
                by_word.setdefault(word, []).append(survivor)
        return by_word

    @cached_property
    def _most_words(self) -> int:
        return max(map(len, self._whole), default=0)

    def take(self, reader: Reader) -> Survivor | None:
        """Reads the longest name at the cursor, if there is one. Refuses one that fits several."""
        ahead = reader.words[reader.at : reader.at + self._most_words]
        for length in range(len(ahead), 0, -1):
            if fitting := self._fitting(ahead[:length]):
                last = ahead[length - 1]
                typed = reader.text[ahead[0].start : last.start + len(last.typed)]
                if len(fitting) > 1:
                    raise Refusal("names.several", typed=typed, names=listed(fitting))
                reader.at += length
                self._log[typed] = fitting[0].id
                return fitting[0]
        return None

    def take_list(self, reader: Reader, until: Container[str] = ()) -> list[Survivor]:
        """Reads names separated by commas, `and` or spaces, up to a colon, a dash or `until`."""
        found: dict[int, Survivor] = {}
        while not (found and (sets_off(reader.peek()) or reader.peek().key in until)):
            before = reader.at
            survivor = self.take(reader)
            if not survivor and found and self._vocabulary.means(reader.take().key, "and"):
                survivor = self.take(reader)
            if not survivor:
                reader.at = before
                break
            found[survivor.id] = survivor
        return list(found.values())

    def unknown(self, typed: str) -> Refusal:
        typed = typed[:LONGEST_NAME]
        parts = {part: s for s in self._survivors for part in (*name_key(s.name), fold(s.name))}
        if guess := nearest(typed, parts):
            return Refusal("names.guess", typed=typed, name=parts[guess])
        return Refusal("names.mention" if typed.startswith("@") else "names.unknown", typed=typed)

    def _fitting(self, words: Sequence[Word]) -> list[Survivor]:
        key = key_of(words)
        gaps = [word.gap for word in words[1:] if word.gap]
        if (whole := self._whole.get(key)) and _has_punctuation(whole[0], gaps):
            return [whole[1]]
        means = self._vocabulary.means
        if means(key[-1], "the") or (len(key) == 1 and means(key[0], "and")):
            return []
        # Whole names come first: `Ann Lee` is Ann and Lee before it is part of Mary Ann Lee.
        if len(words) > 1 and all(key_of([word]) in self._whole for word in words):
            return []
        return [
            survivor
            for survivor in self._by_word.get(key[0], ())
            if _has_punctuation(survivor.name, gaps)
            and any(_in_order(key, spelling) for spelling in _spellings(survivor.name))
        ]


def _in_order(some: Iterable[str], words: Iterable[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in some)


def _has_punctuation(name: str, gaps: Iterable[str]) -> bool:
    """`Mary, Lee` is two names, unless the name itself has that comma."""
    return all(gap in fold(name) for gap in gaps)
