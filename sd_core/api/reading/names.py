"""Finds survivors' names in what people type, with the grammar that their language gives them."""

import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from msgspec import Struct

from sd_core.api.model import Survivor
from sd_core.api.reading.reader import LONGEST_NAME, Reader, Word, key_of, name_key, sets_off
from sd_core.api.reading.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.telling import Refusal
from sd_core.api.words import Value, Words, joined, listed, named, phrase
from sd_core.text.inflection import Inflection
from sd_core.text.spelling import fold, nearest

_MOST_SMALL_WORDS = 2
"""Before a name, as in `para a Maria`."""
_CLAUSE = 3
"""So many words in a row are no misspelt name."""
_Forms = tuple[frozenset[str], ...]
"""For each word of a name, the keys that stand for it."""


class Unclear(Refusal):
    """Its choices run the sender's command again, each with one reading of the unclear words."""

    def __init__(self, key: str, /, **values: Value) -> None:
        super().__init__(key, **values)
        self.ending = ""
        self.readings: Sequence[tuple[Words, Words]] = ()

    def reading(self, ending: str, readings: Iterable[tuple[Words, Words]]) -> "Unclear":
        """Each is a label, and what replaces that end of the command's text, or else all of it."""
        self.ending, self.readings = ending.rstrip(", "), list(readings)
        return self


class Match(Struct, frozen=True):
    """Words of a text that name someone."""

    fitting: list[Survivor]
    start: int
    end: int
    """These two count characters, and leave out an article or a preposition."""
    following: int
    """The number of the next word."""
    is_plain: bool
    """It has a capital, is the whole name or stands alone, unlike `red` in `red door`."""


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
        self._mentions = {name_key(text): (text, each) for text, each in mentions.items()}
        self._log = log
        self._vocabulary = vocabulary

    @cached_property
    def _whole(self) -> dict[tuple[str, ...], tuple[str, Survivor]]:
        return {name_key(each.name): (each.name, each) for each in self._survivors} | self._mentions

    @cached_property
    def _by_word(self) -> dict[str, list[Survivor]]:
        by_word: dict[str, list[Survivor]] = {}
        for survivor in self._survivors:
            for key in set[str]().union(*chain(*self._forms(survivor, declined=True))):
                by_word.setdefault(key, []).append(survivor)
        return by_word

    @cached_property
    def _first_words(self) -> set[str]:
        return {*self._by_word, *(key[0] for key in self._whole if key)}

    @cached_property
    def _most_words(self) -> int:
        return max(map(len, self._whole), default=0)

    def find(self, reader: Reader, *, subject: bool = False) -> Match | None:
        """The longest name at the cursor, which stays where it is.

        A `subject` is in the nominative, and has at most an article before it.
        """
        small = "article_of_name" if subject else "before_name"
        for skipped in range(_MOST_SMALL_WORDS + 1):
            match = self._match(reader, reader.at + skipped, declined=not subject)
            if match and (match.is_plain or not skipped):
                return match
            word = reader.peek(skipped)
            if not self._vocabulary.means(word.key, small) or reader.peek(skipped + 1).gap:
                break
        return None

    def take(self, reader: Reader) -> Survivor | None:
        """Reads the longest name at the cursor, if there is one. Asks about one that fits two."""
        if not (match := self.find(reader)):
            return None
        survivor = the_one(reader.text, match)
        reader.at = match.following
        self._log[reader.text[match.start : match.end]] = survivor.id
        return survivor

    def take_list(
        self, reader: Reader, until: Container[str] = (), me: Survivor | None = None
    ) -> list[Survivor]:
        """Reads names separated by commas, `and` or spaces, up to a colon, a dash or `until`.

        Given `me`, it also reads `me and Rex`, and `with Rex` as the same.
        """
        found: dict[int, Survivor] = {}
        company = {me.id: me} if me and self._take_with(reader) else {}
        while not (found and (sets_off(reader.peek()) or reader.peek().key in until)):
            before = reader.at
            if found and self._is_and(reader.peek()) and not self.find(reader):
                reader.take()
            if found and reader.at == before and self._opens_a_sentence(reader):
                break
            if not (
                survivor := self.take(reader) or (me if me and self._take_me(reader) else None)
            ):
                reader.at = before
                break
            found[survivor.id] = survivor
        return list((company | found).values())

    def anywhere_in(self, text: str | Reader) -> list[Survivor]:
        """All whom a sentence may name, in any case and as owners, as in `Rex's jaw`."""
        found: dict[int, Survivor] = {}
        reader = Reader(text) if isinstance(text, str) else text
        while reader:
            if match := self._match(reader, reader.at, declined=True):
                key, fitting = reader.peek().key, match.fitting
                is_one_word, reader.at = match.following == reader.at + 1, match.following
                fitting = [s for s in fitting if not (is_one_word and _is_particle(key, s.name))]
            else:
                fitting = self._by_word.get(_owner_in(reader.take(), self._vocabulary), [])
            found |= {each.id: each for each in fitting}
        return list(found.values())

    def is_reason(self, reader: Reader) -> bool:
        """Whether what follows some names is set off from them. After a comma, it must run on."""
        first, *others = reader.ahead(_CLAUSE)
        if others and self._vocabulary.means(first.key, "because"):
            return True
        runs_on = len(others) == _CLAUSE - 1 and not any(map(self._ends_at, others))
        is_clause = first.gap == "," and first.typed.islower() and runs_on
        return sets_off(first) or (is_clause and not self.anywhere_in(reader.rest()[:200]))

    def unread(self, reader: Reader, after: Sequence[Survivor]) -> Refusal:
        """For what stands before a colon and is no name. After names, it may be a reason."""
        rest = reader.rest()
        refusal = self.unknown(reader, len(Reader(rest.partition(":")[0]).words))
        if not after or ":" in rest:
            return refusal
        guesses = refusal.readings if isinstance(refusal, Unclear) else ()
        reason = phrase("names.is_reason"), f": {rest}"
        if isinstance(refusal, Unclear) and not rest.islower() and len(rest.split()) == 1:
            return refusal.reading(rest, [*guesses, reason])
        return Unclear("names.reason", typed=rest[:LONGEST_NAME]).reading(rest, [reason, *guesses])

    def unknown(self, reader: Reader, words: int) -> Refusal:
        """For that many words at the cursor, which should have been a name."""
        ending = reader.rest()
        while words > 1 and self._is_small(reader.peek()):
            reader.at, words = reader.at + 1, words - 1
        start, last = reader.peek().start, reader.peek(words - 1)
        end = last.start + len(last.typed)
        typed = reader.text[start:end][:LONGEST_NAME]
        if (inside := self.anywhere_in(typed)) and not self.find(Reader(typed)) and words > 1:
            unclear = Unclear("names.guess", typed=typed, name=listed(inside))
            mended = joined([joined(map(named, inside), ", "), reader.text[end:]], "")
            return unclear.reading(ending, [(listed(inside), mended)])
        # A word as short as `Dr` is half of too many others.
        parts = {part: s for s in self._survivors for part in name_key(s.name) if len(part) > 2}
        parts |= {fold(each.name): each for each in self._survivors}
        if not (guess := nearest(typed, parts) or nearest(reader.peek().typed, parts)):
            return Refusal("names.mention" if typed[:1] == "@" else "names.unknown", typed=typed)
        unclear = Unclear("names.guess", typed=typed, name=parts[guess])
        if words > len(name_key(parts[guess].name)):
            # The rest may be a reason, which a mended line must not lose.
            first = reader.take()
            rest = ": " + reader.text[first.start + len(first.typed) :].strip()
            return unclear.reading(ending, [_as_named(parts[guess], rest)])
        return unclear.reading(ending, [_as_named(parts[guess], reader.text[end:])])

    def _take_with(self, reader: Reader) -> bool:
        start = reader.at
        if self.find(reader):
            return False
        is_with = self._vocabulary.take("modifier", reader) == "with" and bool(self.find(reader))
        reader.at = reader.at if is_with else start
        return is_with

    def _take_me(self, reader: Reader) -> bool:
        """Where a sentence runs on from it, it is part of that."""
        at = int(self._vocabulary.means(reader.peek().key, "before_name"))
        word, following = reader.peek(at), reader.peek(at + 1)
        is_me = self._vocabulary.means(word.key, "me") and self._ends_at(following)
        reader.at += at + 1 if is_me else 0
        return is_me

    def _ends_at(self, word: Word) -> bool:
        """Whether the word before this one stands by itself."""
        return bool(word.gap or not word.key or self._is_and(word))

    def _is_and(self, word: Word) -> bool:
        return self._vocabulary.means(word.key, "and")

    def _is_small(self, word: Word) -> bool:
        return self._is_and(word) or self._vocabulary.means(word.key, "before_name")

    def _opens_a_sentence(self, reader: Reader) -> bool:
        """In `con Paco, a Lucía la saco`, the list ends with Paco."""
        match = self._is_small(reader.peek()) and self.find(reader)
        if not match or match.start == reader.peek().start:
            return False
        after = reader.peek(match.following - reader.at)
        return not (reader.peek().gap and self._ends_at(after))

    def _match(self, reader: Reader, at: int, *, declined: bool) -> Match | None:
        ahead = reader.ahead(self._most_words, at - reader.at)
        if not ahead or ahead[0].key.partition("-")[0] not in self._first_words:
            return None
        for length in range(len(ahead), 0, -1):
            words = ahead[:length]
            if fitting := self._fitting(words, declined=declined):
                after = reader.peek(at + length - reader.at)
                is_plain = (
                    not words[0].typed.islower()
                    or any(len(key_of(words)) >= len(name_key(each.name)) for each in fitting)
                    or self._ends_at(after)
                )
                end = words[-1].start + len(words[-1].typed)
                return Match(fitting, words[0].start, end, at + length, is_plain)
        return None

    def _forms(self, survivor: Survivor, *, declined: bool) -> tuple[_Forms, ...]:
        return _forms(survivor.name, self._vocabulary.inflection, declined=declined)

    def _fitting(self, words: Sequence[Word], *, declined: bool) -> list[Survivor]:
        key = key_of(words)
        gaps = [word.gap for word in words[1:] if word.gap]
        whole = self._whole.get(key)
        exact = [whole[1]] if whole and _has_punctuation(whole[0], gaps) else []
        if exact and key in self._mentions:
            return exact
        candidates = self._by_word.get(key[0], []) if key else []
        if not (exact or (candidates and self._may_be_part_of_a_name(words))):
            return []
        candidates = [each for each in candidates if _has_punctuation(each.name, gaps)]
        plain = [s for s in candidates if _fits(key, self._forms(s, declined=False))]
        # A choice has each name in the nominative, so it settles `Александра`: her, and not him.
        if not declined or ((exact or plain) and self._vocabulary.offered):
            return exact or plain
        inflected = [
            s for s in candidates if s not in plain and _fits(key, self._forms(s, declined=True))
        ]
        return (exact or plain) + inflected

    def _may_be_part_of_a_name(self, words: Sequence[Word]) -> bool:
        if self._vocabulary.means(words[-1].key, "the") or all(map(self._is_small, words)):
            return False
        # Whole names come first: `Ann Lee` is Ann and Lee before it is part of Mary Ann Lee.
        return len(words) == 1 or not all(key_of([word]) in self._whole for word in words)


def the_one(text: str, match: Match) -> Survivor:
    """Whom it names in that text. If it fits several, the sender picks."""
    if len(match.fitting) == 1:
        return match.fitting[0]
    typed, rest = text[match.start : match.end], text[match.end :]
    unclear = Unclear("names.several", typed=typed, names=listed(match.fitting))
    raise unclear.reading(typed + rest, (_as_named(each, rest) for each in match.fitting))


def _as_named(survivor: Survivor, rest: str) -> tuple[Words, Words]:
    return named(survivor), joined([named(survivor), rest.rstrip(", ")], "")


@lru_cache(maxsize=4096)
def _forms(name: str, inflection: Inflection, *, declined: bool) -> tuple[_Forms, ...]:
    """Each spelling's words, and the same without the emoji or brackets that are attached."""
    keys = {
        name_key(each)
        for spelling in inflection.spellings(name)
        for each in (spelling, _only_letters(spelling))
    }
    return tuple(
        tuple(frozenset({word, *(inflection.cases(word) if declined else ())}) for word in key)
        for key in keys
    )


def _only_letters(name: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "'" else " " for c in fold(name))
    return "".join(kept)


def _fits(key: Sequence[str], spellings: Iterable[_Forms]) -> bool:
    """Whether these are some of a name's words, in their order."""
    return any(
        all(any(word in forms for forms in rest) for word in key) for rest in map(iter, spellings)
    )


def _has_punctuation(name: str, gaps: Iterable[str]) -> bool:
    """`Mary, Lee` is two names, unless the name itself has that comma."""
    return all(gap in fold(name) for gap in gaps)


def _is_particle(key: str, name: str) -> bool:
    """Such as `van` in Rex van Dyke."""
    return not name.islower() and key in name.split()


def _owner_in(word: Word, vocabulary: Vocabulary) -> str:
    """`rex` for `Rex's`."""
    is_marked = "'" in word.key or not word.typed.islower()
    endings = vocabulary.values.get("possessive", ()) if is_marked else ()
    owners = (word.key.removesuffix(each).rstrip("'") for each in endings)
    return next((owner for owner in owners if owner != word.key), "")
