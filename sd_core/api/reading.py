"""Reads a command's text word by word, and finds survivors' names in it."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from msgspec import Struct

from sd_core.api.model import Survivor
from sd_core.api.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.words import Refusal, listed
from sd_core.spelling import bare, fold, is_unseen, nearest, read_number

LONGEST_NAME = 60
# Long dashes part words, unless they are a number's sign; so do commas, unless inside a number.
_WORD = re.compile(r"(?:[^\s,:;，：；、،—–-]+|(?<!-)-(?!-)|(?<!\S)[—–](?=\d)|(?<=\d),(?=\d))+")
_SETTING_OFF = re.compile(r"\s*(?:[,:;，：；]|[—–](?!\d)|-+(?=\s))?")
_ABBREVIATION = re.compile(r"(?:^|[\s.])(?:\w|jr|sr|dr|mr|mrs|ms|st|esq)\.$", re.IGNORECASE)
# Joiners shape emoji and some scripts; between plain letters they only hide.
_SHAPING = re.compile(
    "(?<=[^\x00-\u024f\u200c\u200d])[\u200c\u200d](?=[^\x00-\u024f])|[\U000e0020-\U000e007f]"
)


class Word(Struct, frozen=True):
    key: str
    """Folded, and bare of punctuation."""
    typed: str
    start: int
    gap: str
    """The punctuation between it and the word before, folded."""


class Reader:
    """A cursor over the words of a text. It is true while words are left."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[Word] = []
        self.at = 0
        end = 0
        for found in _WORD.finditer(text):
            if key := bare(found[0]):
                gap = text[end : found.start()].strip()
                self.words.append(Word(key, found[0], found.start(), gap and fold(gap)))
                end = found.end()

    def __bool__(self) -> bool:
        return self.at < len(self.words)

    def peek(self, ahead: int = 0) -> Word:
        """A coming word, or an empty one past the end."""
        if self.at + ahead < len(self.words):
            return self.words[self.at + ahead]
        return Word("", "", len(self.text), "")

    def take(self) -> Word:
        word = self.peek()
        self.at += 1
        return word

    def rest(self) -> str:
        """From the next word on, as typed."""
        return self.text[self.peek().start :].strip()

    def prose(self) -> str:
        """All after the last word taken, as typed, less the punctuation that sets it off."""
        taken = self.words[: self.at]
        start = taken[-1].start + len(taken[-1].typed) if taken else 0
        return _SETTING_OFF.sub("", self.text[start:], count=1).strip()


def is_out_of_character(text: str) -> bool:
    """Whether it starts with `((`, `//` or the word `ooc`."""
    start = fold(text[:40])
    return start.startswith(("((", "//")) or bool(re.match(r"[(\[*_]*ooc\b", start))


def choice_number(text: str) -> int | None:
    """The number in a message such as `1`, `1.` or `#1`, if it is small enough for a choice."""
    typed = text.strip()[:20].replace("\ufe0f\u20e3", "").lstrip("#([").rstrip(".)]")
    number = read_number(typed)
    return number if number and 0 < number < 100 else None


def keys_in(text: str) -> set[str]:
    """The keys of its words, for when their order does not matter."""
    return set(map(bare, _WORD.findall(text)))


def tidy_name(text: str) -> str:
    """A name as typed, less stray spaces, invisible marks and the punctuation of its sentence."""
    shown = (c for at, c in enumerate(text) if not is_unseen(c) or _SHAPING.match(text, at))
    name = " ".join("".join(shown).split()).strip(" ,;:，：；、—–-").rstrip(" !?！？。")
    if not _ABBREVIATION.search(name):
        name = name.rstrip(" .…")
    if re.fullmatch(r'"[^"]+"|\*\*[^*]+\*\*', fold(name)):
        name = name.strip('*"“”„‟«» ')
    if (length := len(unicodedata.normalize("NFC", name))) > LONGEST_NAME:
        raise Refusal("limit.name", most=LONGEST_NAME, length=length)
    return name if bare(name) else ""


@lru_cache(maxsize=4096)
def name_key(name: str) -> tuple[str, ...]:
    """Two names with the same key are the same name."""
    return _key(Reader(name).words)


def _key(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(part for word in words for part in word.key.split("-") if part)


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[tuple[str, ...], ...]:
    """A name's words, and the same without the emoji or brackets that cling to them."""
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
        """Whom each name was found to mean is written in `log`."""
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
        """Reads names parted by commas, `and` or spaces, up to a colon, a dash or `until`."""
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
        key = _key(words)
        gaps = [word.gap for word in words[1:] if word.gap]
        if (whole := self._whole.get(key)) and _holds(whole[0], gaps):
            return [whole[1]]
        means = self._vocabulary.means
        if means(key[-1], "the") or (len(key) == 1 and means(key[0], "and")):
            return []
        # Whole names come first: `Ann Lee` is Ann and Lee before it is part of Mary Ann Lee.
        if len(words) > 1 and all(_key([word]) in self._whole for word in words):
            return []
        return [
            survivor
            for survivor in self._by_word.get(key[0], ())
            if _holds(survivor.name, gaps)
            and any(_in_order(key, spelling) for spelling in _spellings(survivor.name))
        ]


def sets_off(word: Word) -> bool:
    """Whether a colon or a dash stands before it, as between a name and a reason."""
    return ":" in word.gap or "-" in word.gap


def _in_order(some: Iterable[str], words: Iterable[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in some)


def _holds(name: str, gaps: Iterable[str]) -> bool:
    """`Mary, Lee` is two names, unless the name itself has that comma."""
    return all(gap in fold(name) for gap in gaps)
