"""Reads a command's text word by word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from sd_core.api.telling import Refusal
from sd_core.text.spelling import bare, fold, is_unseen, read_number

LONGEST_NAME = 60
# Long dashes and commas separate words, except as a number's sign or inside a number.
_WORD = re.compile(r"(?:[^\s,:;，：；、،—–-]+|(?<!-)-(?!-)|(?<!\S)[—–](?=\d)|(?<=\d),(?=\d))+")
_SETTING_OFF = re.compile(r"\s*(?:[,:;，：；]|[—–](?!\d)|-+(?=\s))?")
_ABBREVIATION = re.compile(r"(?:^|[\s.])(?:\w|jr|sr|dr|mr|mrs|ms|st|esq)\.$", re.IGNORECASE)
# Emoji and some scripts need joiners. Between Latin letters they are only invisible.
_SHAPING = re.compile(
    "(?<=[^\x00-\u024f\u200c\u200d])[\u200c\u200d](?=[^\x00-\u024f])|[\U000e0020-\U000e007f]"
)


class Word(Struct, frozen=True):
    key: str
    """Folded, and without the punctuation around it."""
    typed: str
    start: int
    gap: str
    """The punctuation between it and the word before, folded."""


def _words_of(text: str) -> Iterator[Word]:
    end = 0
    for found in _WORD.finditer(text):
        if key := bare(found[0]):
            gap = text[end : found.start()].strip()
            yield Word(key, found[0], found.start(), gap and fold(gap))
            end = found.end()


class Reader:
    """A cursor over the words of a text. It is true while words are left.

    It splits the text only as far as it is asked, since most rules want just its start.
    """

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self._read: list[Word] = []
        self._unread = _words_of(text)

    def __bool__(self) -> bool:
        return bool(self.ahead(1))

    @property
    def words(self) -> list[Word]:
        self._read += self._unread
        return self._read

    def ahead(self, count: int, skipping: int = 0) -> list[Word]:
        """The coming words, or as many as are left."""
        start = self.at + skipping
        self._read += islice(self._unread, max(start + count - len(self._read), 0))
        return self._read[start : start + count]

    def peek(self, ahead: int = 0) -> Word:
        """A coming word, or an empty one past the end."""
        return next(iter(self.ahead(1, ahead)), None) or Word("", "", len(self.text), "")

    def take(self) -> Word:
        word = self.peek()
        self.at += 1
        return word

    def rest(self) -> str:
        """From the next word on, as typed."""
        return self.text[self.peek().start :].strip()

    def prose(self) -> str:
        """The text after the last word taken, as typed, without its leading punctuation."""
        taken = self.ahead(self.at, skipping=-self.at)
        start = taken[-1].start + len(taken[-1].typed) if taken else 0
        return _SETTING_OFF.sub("", self.text[start:], count=1).strip()


def choice_number(text: str) -> int | None:
    """The number in a message such as `1`, `1.` or `#1`, if it is small enough for a choice."""
    typed = text.strip()[:20].replace("\ufe0f\u20e3", "").lstrip("#([").rstrip(".)]")
    number = read_number(typed)
    return number if number and 0 < number < 100 else None


def tidy_name(text: str) -> str:
    """A name as typed, without extra spaces, invisible marks or closing punctuation."""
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
    return key_of(Reader(name).words)


def key_of(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(part for word in words for part in word.key.split("-") if part)


def sets_off(word: Word) -> bool:
    """Whether a colon or a dash stands before it, as between a name and a reason."""
    return ":" in word.gap or "-" in word.gap
