"""What happens in a game, and who may know of it. Survivors are given by their id."""

from msgspec import Struct

from sd_core.api.model import Campaign, Outcome, Phase, Player
from sd_core.text.spans import Text


class Audience(Struct, frozen=True, omit_defaults=True):
    """Who may know of an event: `TABLE`, or what `privately` returns."""

    public: bool = False
    players: tuple[int, ...] = ()
    secret: str = ""
    strict: bool = False
    """Only these players may ever know, or with none the ZM: not even the table at the end."""
    without_zm: bool = False
    """It was told while there was no ZM, so whoever takes the chair later may not read it."""

    def is_for(self, reader: Player | None, campaign: Campaign) -> bool:
        """Whether this player is one of those who are told in private."""
        if reader is None or self.public:
            return False
        is_for_zm = not ((self.strict and self.players) or self.without_zm)
        return reader.id in self.players or (reader.id == campaign.zm and is_for_zm)

    def admits(self, reader: Player | None, campaign: Campaign) -> bool:
        """Whether the reader may know by now. `reader` is None for what is read in a room."""
        is_out = campaign.phase is Phase.OVER or self.secret in campaign.revealed
        return self.public or (is_out and not self.strict) or self.is_for(reader, campaign)


TABLE = Audience(public=True)
"""Everyone, in each of the campaign's rooms."""
THE_CHAIR = Audience(strict=True)
"""Whoever is the ZM, and nobody else, for ever."""


def privately(*players: Player, secret: str = "") -> Audience:
    """The ZM and these players, until `Step.reveal` is called with `secret` or the game is over."""
    return Audience(players=tuple(player.id for player in players), secret=secret)


def only(player: Player) -> Audience:
    """This one player, for ever."""
    return Audience(players=(player.id,), strict=True)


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
    """Someone sent `/new`."""


class CampaignEnded(Event, frozen=True):
    """The campaign is over, by rescue or by `/finish`."""


class RuleSwitched(Event, frozen=True):
    """A rule has just been turned on, or is about to be turned off."""

    rule: str
    on: bool


class SettingChanged(Event, frozen=True):
    """`/set` gave a setting another value."""

    key: str


class Paused(Event, frozen=True):
    """The clock was stopped in a session."""

    silent_ticks: int = 0
    """If the game paused itself, the ticks in which nobody spoke."""


class Resumed(Event, frozen=True):
    """The clock runs again."""


class Halted(Event, frozen=True):
    """Someone asked with `/x` to move on from this scene."""


class LineDrawn(Event, frozen=True):
    """Someone added to what the table keeps out of the game."""


ANONYMOUS = (Halted, LineDrawn)
"""Nothing that is stored of a step with one of these says who sent it."""


class Noted(Event, frozen=True):
    """A note that only its writer reads."""


class Whispered(Event, frozen=True):
    """Words between the ZM and some of the players."""

    missed: tuple[int, ...] = ()
    """The players whom it could not reach, until they have read it in a recap."""


class Regrouped(Event, frozen=True):
    """These survivors came back to the main group."""

    survivors: tuple[int, ...]


class Undone(Event, frozen=True):
    """`/undo` has turned the campaign back."""


class NarratorNamed(Event, frozen=True):
    """It is this player's turn to say what happens."""

    player: int


class Joined(Event, frozen=True):
    """A survivor or NPC was made."""

    survivor: int
    journal: str


class BackgroundWritten(Event, frozen=True):
    """It takes the place of the journal that a survivor joined with."""

    survivor: int
    text: str


class SessionBegan(Event, frozen=True):
    """A session began. The first is 1."""

    session: int
    last: bool = False
    """It ends in rescue."""
    title: str = ""


class SessionEnded(Event, frozen=True):
    """A session is about to end."""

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
    cost: int = 0
    """The supplies that were spent."""
    companions: tuple[int, ...] | None = None
    """Who was present in the survivor's group. Entries of release 1 do not say."""
    counters: dict[str, int] = {}
    """The party's and the survivor's as they were stored, before any cost."""


class RiskRevised(Event, frozen=True):
    """An earlier risk was read again, and what followed it stands."""

    survivor: int
    outcome: Outcome
    used: str | None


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


class CounterChanged(Event, frozen=True):
    """A counter has another value. `survivor` is None for one of the party's."""

    counter: str
    survivor: int | None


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
    turned: bool = False
    """They walk with the horde now."""


class Destroyed(Event, frozen=True):
    """A Zombie was destroyed for good."""

    survivor: int


class DiaryWritten(Event, frozen=True):
    """A diary entry was written, whether or not it earned anything."""

    survivor: int
    text: str
    truth: str | None
    """The truth that it recorded."""
    formatted: Text = ()
    sealed: bool = False
    """It was written in private, so `text` is empty. The page is a secret event of its own."""


class Narrated(Event, frozen=True):
    """The ZM's narration, or talk that the story keeps."""

    narrator: str
    text: str
    formatted: Text = ()
    player: int = 0
    """Whose words they are, or 0 if they are a rule's."""
    voice: str = ""
    """The one of the cast, outside the party, as whom the ZM speaks."""
    place: tuple[int, int] | None = None
    """If the book has it earlier: the step that it follows, and its rank among those that do."""


class Said(Event, frozen=True):
    """A survivor spoke, with `/say`."""

    survivor: int
    name: str
    """Speech stays in the history when `/undo` takes its survivor away."""
    text: str
    formatted: Text = ()


class Portrayed(Event, frozen=True):
    """Someone was given a portrait, which is the entry's picture."""

    of: int | str
    """A survivor's id, or the key of someone outside the party."""
