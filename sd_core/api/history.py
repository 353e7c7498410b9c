"""An event as the history keeps it, and whose words it holds."""

from typing import Any, TypeVar

from msgspec import Struct, convert

from sd_core.api.events import Audience, Event, Narrated
from sd_core.api.model import Tally
from sd_core.api.pictures import PICTURE_MARK, Picture
from sd_core.api.words import Retold, Words, formatted, joined
from sd_core.text.spans import Text

PROSE = (
    "Narrated",
    "Said",
    "DiaryWritten",
    "SealedPage",
    "Whispered",
    "Noted",
    "TruthRecorded",
    "Portrayed",
    "Prepared",
    "Introduced",
    "BackgroundWritten",
)
"""The kinds of entry that are nothing but someone's words. Without those, they are erased whole."""

E = TypeVar("E", bound=Event)


class Entry(Struct, frozen=True, kw_only=True):
    """An event as the history keeps it."""

    kind: str
    fields: dict[str, Any]
    audience: Audience
    result: Text
    """As it was told at the time, in English."""
    detail: Text
    dice: tuple[int, ...]
    """The six-sided dice newly rolled for it."""
    actor: int | None
    at: float
    tally: Tally
    void: bool = False
    """It was undone or amended."""
    words: tuple[Words, Words] | None = None
    """The result and the detail, to be told again. Entries of release 1 have none."""
    lasting: bool = False
    """It stays when its step is undone."""
    source: str = ""
    """The message that it came from."""
    spoilers: tuple[str, ...] = ()
    """The passages of that message that its sender covered."""
    typed: tuple[str, ...] = ()
    """Unless it is `PROSE`, the passages in it that its actor wrote."""
    picture: Picture | None = None
    id: int = 0
    step: int = 0

    @property
    def author(self) -> int | None:
        """The player whose words it holds. A narration of release 1 names only its sender."""
        if self.kind == Narrated.__name__ and self.words:
            return self.fields.get("player") or None
        return (self.actor or None) if self.typed or self.kind in PROSE else None

    @property
    def retold(self) -> Words:
        """The result, in the reader's language and with today's names."""
        return Retold(self.words[0], self.result) if self.words else formatted(self.result)

    @property
    def retold_detail(self) -> Words:
        if not (self.words and self.detail):
            return formatted(self.detail)
        return Retold(self.words[1], self.detail)

    def marked(self, words: Words) -> Words:
        """For a list of entries: these words, and a sign if it has a picture."""
        return joined([words, PICTURE_MARK], " ") if self.picture else words

    def event(self, kind: type[E]) -> E:
        return convert(self.fields, kind)
