"""What a book is made of, whatever its format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from sd_core.api import Status
from sd_core.api.model import Tally
from sd_core.api.pictures import Picture
from sd_core.text.spans import Text

Kind = Literal["narration", "speech", "diary", "truth", "event", "danger", "death", "roll", "note"]
"""An `event` is part of the plot. A `note` only gives a number that dice decided."""


@dataclass(frozen=True, slots=True)
class Roll:
    faces: tuple[int, ...]
    hits_on: int
    fear: int
    spelled: str
    """The same dice as text."""
    caption: str


@dataclass(slots=True)
class Passage:
    kind: Kind
    text: Text
    voice: str = ""
    """Who speaks or writes. The ZM is the book's own voice, and has no name here."""
    detail: Text = ()
    rolls: Sequence[Roll] = ()
    stamp: str = ""
    """It says that the table could not read this at the time."""
    picture: Picture | None = None
    lead: Text = ()
    """What a player said that they would try. It stands before the roll."""


@dataclass(frozen=True)
class Day:
    mark: str
    """Empty where the day is the chapter."""
    passages: list[Passage]


@dataclass(frozen=True)
class Chapter:
    title: str
    days: list[Day]
    name: str = ""
    """The one that the ZM gave it."""


@dataclass(frozen=True)
class Portrait:
    name: str
    role: str
    words: Text
    """A survivor's journal, or the first words of someone whom they met."""
    picture: Picture | None


@dataclass(frozen=True)
class Ending:
    name: str
    status: Status
    fate: str
    how: Text
    deeds: Text
    parting: Text
    """The last of their words."""


@dataclass(frozen=True)
class Appendix:
    """A rule's own section."""

    title: str
    text: Text
    drawing: str
    """A `data:` URI, or empty."""


@dataclass(frozen=True)
class Book:
    title: str
    subtitle: str
    cast: list[Portrait]
    chapters: list[Chapter]
    met: list[Portrait]
    endings: list[Ending]
    appendices: list[Appendix]
    truths: list[tuple[int, Text, str]]
    """Each with its number and its author."""
    tallies: list[Tally]
    """One for each change, or none in a book without bookkeeping."""
    finished: bool
    word: Callable[..., str]
    """A phrase of the catalogue's `book` section."""
    uri_of: Callable[[Picture], str]
    """A `data:` URI that holds the picture. Empty if it is missing."""
