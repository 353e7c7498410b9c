"""What rules say. They name phrases, and the text is made last, for each room or person.

Words are plain data, so the history can keep them. A plain `str` is always shown as it is, so
what people type can never become markup.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from sd_core.api.model import Player, Survivor
from sd_core.text.spans import Part, Span, Style, Text
from sd_core.text.spelling import isolated


class _Words(Struct, frozen=True, omit_defaults=True, tag_field="is", tag=True):
    pass


class Phrase(_Words, frozen=True):
    """A template of the catalogue, with its values."""

    key: str
    values: Mapping[str, "Words | int"] = {}


class Series(_Words, frozen=True):
    """Words one after another."""

    parts: tuple["Words", ...]
    separator: "Words" = ""
    part: Part = Part.NONE
    """What they are in the reply, but for those that say so themselves."""


class Listing(_Words, frozen=True):
    """A list in a sentence, as in `A, B and C`."""

    parts: tuple["Words", ...]


class Name(_Words, frozen=True):
    """A survivor, shown by the name that they have when the text is made."""

    survivor: int
    name: str
    first_name: str = ""
    """In older histories, it tells apart two survivors who had one id because of an `/undo`."""


class Term(_Words, frozen=True):
    """A word that rules declare and people type, such as a type or a kind of gear."""

    kind: str
    word: str
    capital: bool = False


class Duration(_Words, frozen=True):
    seconds: float
    at: int = 0
    """The time at its far end."""


class Dice(_Words, frozen=True):
    faces: tuple[int, ...]
    hits_on: int = 6
    fear: int = 0


class Brief(_Words, frozen=True):
    """Words cut to one short line."""

    words: "Words"
    most: int


class Retold(_Words, frozen=True):
    """Words from the history, with the text to use if their plugin is no longer installed."""

    words: "Words"
    as_told: Text


Words: TypeAlias = (
    str | Span | Phrase | Series | Listing | Name | Term | Duration | Dice | Brief | Retold
)
"""Anything that can be said: a `str`, or what `phrase`, `joined` and their like return."""
Value: TypeAlias = Words | int | Survivor | Player

SOMEONE = Phrase("who.someone")
"""Stands for a player who has been forgotten."""

WRITTEN = "texts."


def written(text: str, /, **values: Value) -> Phrase:
    """Text from the configuration, with `{values}` but no markup. A language may translate it."""
    return phrase(WRITTEN + text, **values)


def phrase(key: str, /, **values: Value) -> Phrase:
    """A template of the catalogue, filled in. A survivor or player stands for their name."""
    return Phrase(key, {name: _value(value) for name, value in values.items()})


def _value(value: object) -> Words | int:
    return value if isinstance(value, int) and not isinstance(value, bool) else as_words(value)


def as_words(value: object) -> Words:
    if isinstance(value, Words):
        return value
    if isinstance(value, Survivor):
        return named(value)
    if isinstance(value, Player) and value.is_forgotten:
        return SOMEONE
    if isinstance(value, Player):
        return isolated(value.name) if value.account else Phrase("who.nobody")
    return str(value)


def pieces_of(words: Words | int) -> Iterator[Words | int]:
    """The words themselves, and all that they are made of."""
    yield words
    match words:
        case Phrase():
            for value in words.values.values():
                yield from pieces_of(value)
        case Series() | Listing():
            for part in words.parts:
                yield from pieces_of(part)
        case Brief() | Retold():
            yield from pieces_of(words.words)


def texts_in(words: Words | int) -> Iterator[str]:
    """The pieces that are shown as they are, such as what someone typed."""
    shown = (each for each in pieces_of(words) if isinstance(each, str | Span))
    return (each if isinstance(each, str) else each.text for each in shown)


def named(survivor: Survivor) -> Words:
    """A survivor's name, which follows a later rename."""
    return Name(survivor.id, survivor.name, survivor.first_name)


def term(kind: str, word: str, *, capital: bool = False) -> Words:
    """A `type`, `gear`, `modifier`, `rule` or `setting`, in the reader's language."""
    return Term(kind, word, capital)


def rule_term(name: str) -> Words:
    return term("rule", name)


def type_name(word: str) -> Words:
    return term("type", word, capital=True)


def duration(seconds: float, *, at: float = 0) -> Words:
    """A length of time, in the reader's language. Telegram adds `at`, in the reader's zone."""
    return Duration(seconds, int(at))


def brief(words: Words, most: int) -> Words:
    """The words on one line of at most that many characters."""
    return Brief(words, most)


def formatted(text: Text) -> Words:
    """Rich text, as it is."""
    return joined(text, "")


def joined(parts: Iterable[Words], separator: Words = " · ") -> Words:
    """The parts that are not empty, one after another."""
    kept = tuple(map(as_words, filter(None, parts)))
    if len(kept) > 1:
        return Series(kept, separator)
    return kept[0] if kept else ""


def lines(*parts: Words) -> Words:
    """The parts that are not empty, a line each."""
    return joined(parts, "\n")


def listed(parts: Iterable[Words | Survivor | Player]) -> Words:
    """`Nadia, Rex and June`."""
    items = tuple(map(as_words, parts))
    if len(items) > 1:
        return Listing(items)
    return items[0] if items else ""


def as_part(part: Part, words: Words) -> Words:
    return Series((as_words(words),), part=part) if words else ""


def story(words: Words) -> Words:
    """A scene or a narration, which gets a paragraph of its own."""
    return as_part(Part.STORY, words)


def small_print(words: Words) -> Words:
    """How a result came about, or a hint."""
    return as_part(Part.WORKING, words)


def who_acts(words: Words) -> Words:
    """Whose turn it is, or what they must know for it. A report's `next` is this by itself."""
    return as_part(Part.NEXT, words)


def mention(player: Player) -> Words:
    """A player's name that pings them, unless they sent the command: for whoever must act next."""
    return SOMEONE if player.is_forgotten else Span(isolated(player.name), mention=player.account)


def speaker(name: str) -> Words:
    """The name before someone's words. A platform may show it as it shows a person."""
    return Span(isolated(name), speaker=name)


def to_type(line: str) -> Span:
    return Span(line, frozenset({Style.COMMAND}))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def show_faces(faces: Sequence[int], *, hits_on: int = 6, fear: int = 0) -> Words:
    """`[2] 6✓ 3 1`: Fear dice in brackets, and hits marked."""
    return Dice(tuple(faces), hits_on, fear) if faces else ""


def percent(chance: Fraction) -> str:
    """Rounded half up. It shows 0% or 100% only when that is exact."""
    rounded = (200 * chance.numerator + chance.denominator) // (2 * chance.denominator)
    if rounded == 0 < chance:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"
