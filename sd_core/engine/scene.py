"""What a step is handed: who asks and where, the time, the dice and the past."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from sd_core.api import Audience, Call, Entry, RiskTaken
from sd_core.api.model import Person
from sd_core.engine.library import Library
from sd_core.text import Text


class Dice(Protocol):
    def roll(self, dice: int, sides: int) -> list[int]: ...


class Replay(Struct):
    """Enough to take a secret step again, on top of a corrected game."""

    number: int
    call: Call
    sender: Person
    mentions: dict[str, Person]
    private: bool
    named: dict[str, int]
    faces: list[int]
    headline: Text


class Amendment(Struct):
    of: int
    """The number of the step that it replaced."""
    basis: bytes
    """The game before the risk itself."""
    carried: list[Replay]
    """The secret steps since the risk itself."""


class Moment(Struct, kw_only=True):
    """A step, as `/undo` and `/amend` need it."""

    number: int
    before: bytes
    seen: list[tuple[Audience, Text]]
    """Who saw it, and the first line of what they saw."""
    secret: Replay | None = None
    is_step: bool = True
    """A risk with no roll is kept only so that it can be amended."""
    risk: RiskTaken | None = None
    amendment: Amendment | None = None


class Past(Protocol):
    def entries(self, campaign: str, kinds: Sequence[str], *, rolled: bool) -> Iterator[Entry]:
        """Newest first, secrets and all."""

    def moments(self, campaign: str) -> list[Moment]:
        """Oldest first."""


class Scene(Struct, kw_only=True):
    library: Library
    past: Past
    dice: Dice
    now: float
    new_id: Callable[[], str]
    """For the campaign that `/new` starts."""
    number: int = 0
    """Higher than that of any earlier step in the campaign."""
    sender: Person | None = None
    mentions: Mapping[str, Person] = {}
    private: bool = False
    admin: bool = False
    """The sender has a room admin's rights over this campaign."""
    hasty: bool = False
    """One stray tap could have sent the command."""
    may_start: bool = True
