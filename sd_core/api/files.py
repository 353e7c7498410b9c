"""Files that rules make, such as the story. Each is made in a process, so no room waits."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from sd_core.api.history import Entry
from sd_core.api.model import Campaign
from sd_core.api.pictures import Picture
from sd_core.api.words import Words
from sd_core.text.spans import Text


class Section(Struct, frozen=True):
    """A rule's own part of the book, after the last chapter."""

    title: Words
    words: Words = ""
    svg: str = ""
    """A drawing, as a whole SVG document."""


class Chronicle(Struct, frozen=True):
    """What a file is made from."""

    campaign: Campaign
    entries: Sequence[Entry]
    """The history that a room may read, oldest first. It is read from disk as it is used."""
    present: Callable[[Words], Text]
    """Makes text in the language of the place that asked."""
    options: Sequence[str] = ()
    settings: Mapping[str, int | str | None] = {}
    """The values in force, by key."""
    jpeg_of: Callable[[Picture], bytes | None] = lambda _: None
    """The bytes of an entry's picture, unless they are missing."""
    room: str = ""
    """The name of the campaign's first room."""
    sections: Callable[[], Sequence[Section]] = tuple
    """What the rules in force add to the book."""
    means: Callable[[str, str], bool] = lambda text, word: text.casefold() == word
    """As `Vocabulary.means`, in any language, since each writer had their own."""


class Document(Struct, frozen=True):
    """A finished file."""

    name: str
    media_type: str
    content: bytes


class Translatable(Struct, frozen=True):
    """Texts whose translation a rule keeps in a file of its own."""

    path: Path
    prefix: str
    """With it, a key of the file is the key of a phrase."""
    texts: Mapping[str, str]
    """The originals."""
