"""What happens in a game, and who may know of it. Survivors are given by their id."""

from typing import Any, TypeVar

from msgspec import Struct, convert

from sd_core.api.model import Campaign, Outcome, Phase, Player, Tally
from sd_core.text import Text


class Audience(Struct, frozen=True, omit_defaults=True):
    """Who may know of an event: `TABLE`, or what `privately` returns."""

    public: bool = False
    players: tuple[int, ...] = ()
    secret: str = ""

    def admits(self, reader: Player | None, campaign: Campaign) -> bool:
        """The one test of who may know. `reader` is None for what is read in a room."""
        if self.public or campaign.phase is Phase.OVER or self.secret in campaign.revealed:
            return True
        return reader is not None and reader.id in (campaign.zm, *self.players)


TABLE = Audience(public=True)
"""Everyone, in each of the campaign's rooms."""


def privately(*players: Player, secret: str = "") -> Audience:
    """The ZM and these players, until `Step.reveal` is called with `secret` or the game is over."""
    return Audience(players=tuple(player.id for player in players), secret=secret)


class Event(Struct, frozen=True):
    """Subclass it for a plugin's own events. The history keeps its class name and fields."""


def kind_of(event: type[Event]) -> str:
    """A plugin's events carry its package's name, so that two may be called the same."""
    package = event.__module__.partition(".")[0]
    return event.__name__ if package == "sd_core" else f"{package}.{event.__name__}"


class Notice(Event, frozen=True):
    """Words alone, to which nothing reacts."""

    aside: bool = False
    """Bookkeeping, which the story leaves out."""


class CampaignStarted(Event, frozen=True):
    pass


class Joined(Event, frozen=True):
    """A survivor or NPC was made."""

    survivor: int
    journal: str


class SessionBegan(Event, frozen=True):
    """A session began. The first is 1."""

    session: int


class RiskTaken(Event, frozen=True, kw_only=True):
    """A risk or a duel was settled, with or without a roll."""

    survivor: int
    outcome: Outcome
    description: str
    modifiers: str
    gear: tuple[str, ...]
    """All that was named."""
    used: str | None
    """The gear that counted."""
    faces: tuple[int, ...]
    fear: int
    hits_on: int
    opponent: int | None
    against: tuple[int, ...]
    """The opponent's faces."""


class ShelterSought(Event, frozen=True, kw_only=True):
    """A group rolled for a sanctuary."""

    name: str
    outcome: Outcome
    seekers: tuple[int, ...]
    faces: tuple[int, ...]
    hits_on: int


class Ticked(Event, frozen=True):
    """A day passed, and the clock rose."""

    day: int


class Breached(Event, frozen=True):
    """The sanctuary fell, with these survivors inside."""

    caught: tuple[int, ...]


class AttackBegan(Event, frozen=True):
    """The zombies came, by a breach or at the ZM's word."""

    zombies: int


class AttackEnded(Event, frozen=True):
    """The attack was cleared."""

    caught: tuple[int, ...]
    """If it was a breach, who was inside."""


class FearChecked(Event, frozen=True):
    """A survivor rolled against their Fear."""

    survivor: int
    face: int
    rose: bool


class Bitten(Event, frozen=True):
    """A survivor was bitten. What comes of that is up to the rules that listen."""

    survivor: int


class Imperilled(Event, frozen=True):
    """A survivor's fate is in the ZM's hands. The choices offered for it are what they may do."""

    survivor: int


class Died(Event, frozen=True):
    """A living survivor died."""

    survivor: int
    how: str


class DiaryWritten(Event, frozen=True):
    """A diary entry was written, whether or not it earned anything."""

    survivor: int
    text: str
    truth: str | None
    """The truth that it recorded."""


class Narrated(Event, frozen=True):
    """The ZM's narration, or a player's reply to a roll."""

    narrator: str
    text: str


class Said(Event, frozen=True):
    """A survivor spoke, with `/say`."""

    survivor: int
    name: str
    """Speech stays in the history when `/undo` takes its survivor away."""
    text: str


E = TypeVar("E", bound=Event)


class Entry(Struct, frozen=True, kw_only=True):
    """An event as the history keeps it."""

    kind: str
    fields: dict[str, Any]
    audience: Audience
    result: Text
    detail: Text
    dice: tuple[int, ...]
    """The six-sided dice newly rolled for it."""
    actor: int | None
    at: float
    tally: Tally
    void: bool = False
    """It was undone or amended."""

    def event(self, kind: type[E]) -> E:
        return convert(self.fields, kind)
