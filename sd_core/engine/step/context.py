"""What a step is given: who asks and where, the time, the dice and the history."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol, TypeVar

from msgspec import Struct

from sd_core.api import Campaign, Document, Entry
from sd_core.api.model import Person
from sd_core.api.pictures import Picture
from sd_core.api.risk import RollCounts
from sd_core.api.step import Replied
from sd_core.engine.installed.own_rules import TextOf
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.undo_points import UndoPoint
from sd_core.languages.language import Language

T = TypeVar("T")


class Dice(Protocol):
    """The source of all chance."""

    def roll(self, dice: int, sides: int) -> list[int]: ...

    def random(self) -> float:
        """From 0 up to 1, for a draw that is not a roll."""


class Past(Protocol):
    """A campaign's history, to read only."""

    def entries(self, campaign: str, kinds: Sequence[str], *, rolled: bool) -> Iterator[Entry]:
        """Newest first, secrets too."""

    def entries_from(self, campaign: str, source: str) -> list[Entry]: ...

    def entries_by(self, campaign: str, author: int) -> Iterator[Entry]:
        """Newest first."""

    def roll_counts(self, campaign: str) -> RollCounts: ...

    def undo_points(self, campaign: str) -> list[UndoPoint]:
        """Oldest first."""


class Usage(Protocol):
    """How often each person has used a limited command."""

    def claim(self, account: str, name: str, most: int, seconds: float, now: float) -> float:
        """Counts one use and returns 0, or returns the seconds until another is allowed."""


class Interrupted(Exception):
    """The step needs something that takes time. It is no fault: the runtime runs it again."""


class Attached(Protocol):
    """A message's file. Reading it raises `Interrupted` until it has been fetched."""

    @property
    def seems_a_picture(self) -> bool: ...

    def read(self, most: int, read: Callable[[Document], T]) -> T:
        """Raises a `Refusal` that says why it cannot be read."""

    def picture(self) -> Picture:
        """Raises a `Refusal` that says why it cannot be kept."""


class StepContext(Struct, kw_only=True):
    """All that a step may know besides its campaign."""

    registry: Registry
    """With the campaign's own rules. The draft keeps it so."""
    stored_text: TextOf = lambda campaign, text: None
    new_texts: dict[str, bytes] = {}
    """Of own rules that the step adds, by id. They are stored with it."""
    own_rules_for: str = "zm"
    work_limit: Callable[[float], AbstractContextManager[object]] = nullcontext
    """Its block raises `TooSlow` after that many seconds of work."""
    past: Past
    dice: Dice
    usage: Usage | None = None
    now: float
    new_id: Callable[[], str]
    """For the campaign that `/new` starts."""
    number: int = 0
    """Higher than that of any earlier step in the campaign."""
    sender: Person | None = None
    mentions: Mapping[str, Person] = {}
    source: str = ""
    replied: Replied | None = None
    attached: Attached | None = None
    replied_attached: Attached | None = None
    direct: bool = False
    """The input came by direct message."""
    private: bool = False
    """It came by direct message, and that chat is not the room of a solo game."""
    linked: bool = False
    """The campaign is played in several rooms."""
    admin: bool = False
    """The sender has a room admin's rights over this campaign."""
    stray_tap: bool = False
    """One stray tap could have sent the command."""
    confirmed: bool = False
    """The sender has said yes to the command's question."""
    may_start: bool = True
    may_play_solo: bool = False
    solo_rules: Sequence[str] = ()
    """What a solo game starts with, besides the rule that is its ZM."""
    has_solo_game: bool = False
    """This private chat is the room of an unfinished game."""
    costly_buttons: bool = False
    reactions: bool = False
    """The bot can react to the message in place of answering it."""
    hears_talk: bool = True
    language_code: str = ""
    zone_of: Callable[[str], str] = lambda account: ""
    """A person's time zone, if they have set one."""
    hides_zone: Callable[[str], bool] = lambda account: False
    """They set it in private."""

    def text_of(self, campaign: str, text: str) -> bytes | None:
        return self.new_texts.get(text) or self.stored_text(campaign, text)

    def turn_to(self, campaign: Campaign) -> None:
        self.registry = self.registry.of(campaign, self.text_of)

    @property
    def language(self) -> Language:
        """That of the place where the input came from, or else of the campaign's first room."""
        return self.registry.languages[self.language_code]
