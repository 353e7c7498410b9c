"""A campaign's state: all that a step may read or change. Nothing in it grows without limit.

A field at its default is not stored, so the defaults here are part of the format.
"""

from enum import StrEnum
from typing import Any

from msgspec import Struct, field

MAIN_GROUP = 0
CLOCK_TIMER = "clock"
FORGOTTEN = "forgotten:"
"""Starts the account of a player who asked to be forgotten. It is on no platform."""
HELPLESS = "helpless"
"""The name of the survivor type that cannot act alone."""
MOST_FEAR = 6
"""Fear runs from 1 to this."""
MOST_RANKS = 999
"""The highest value of the clock, the supplies and the security."""


class Phase(StrEnum):
    """Where a campaign stands."""

    SETUP = "setup"
    PLAYING = "playing"
    PAUSED = "paused"
    BETWEEN = "between"
    OVER = "over"


class Status(StrEnum):
    """What has become of a survivor."""

    ALIVE = "alive"
    DEAD = "dead"
    ZOMBIE = "zombie"
    RETIRED = "retired"
    RESCUED = "rescued"


class Outcome(StrEnum):
    """How a risk, a duel or a search for shelter came out."""

    SUCCESS = "success"
    FEAR = "fear"
    FAILURE = "failure"
    TIE = "tie"
    NO_DICE = "no-dice"
    NO_ROLL = "no-roll"
    VOTE = "vote"


class Person(Struct, frozen=True):
    """Someone in the chat, who may not have joined. Their `account` is the first one they used."""

    account: str
    name: str
    handle: str = ""


class Player(Struct, kw_only=True, omit_defaults=True):
    """A person in a campaign. The ZM is one too."""

    id: int
    account: str
    name: str
    handle: str = ""
    active: int | None = None
    away: bool = False
    kicked: bool = False
    gone: bool = False
    """They have left all of the campaign's rooms, and so are away until they are back in one."""
    reads_until: int = 0
    """While they are out, the last step that they may read of."""
    earlier_names: tuple[str, ...] = ()
    """The history may still show these, so `/forgetme` must know them."""
    barred: tuple[str, ...] = ()
    """For someone who was kicked and then forgotten, keyed hashes of their accounts."""

    @property
    def is_out(self) -> bool:
        return self.kicked or self.gone

    @property
    def is_forgotten(self) -> bool:
        return self.account.startswith(FORGOTTEN)


def new_stand_in() -> Player:
    return Player(id=0, account="", name="")


class Survivor(Struct, kw_only=True, omit_defaults=True):
    """A character, living or not. Its id never changes, and its name may."""

    id: int
    name: str
    type: str
    player: int | None
    """None for an NPC."""
    status: Status = Status.ALIVE
    fear: int = 1
    group: int = MAIN_GROUP
    entries: int = 0
    credits: int = 0
    has_rolled: bool = False
    first_name: str = ""
    """The name that they joined with, if they have been renamed since."""
    feminine: bool = False
    """Their type was typed in its feminine form. Nothing else is taken to tell a gender."""
    counters: dict[str, int] = {}

    @property
    def alive(self) -> bool:
        return self.status is Status.ALIVE

    @property
    def in_play(self) -> bool:
        return self.status in (Status.ALIVE, Status.ZOMBIE)


class Truth(Struct, omit_defaults=True):
    number: int
    text: str
    author: int
    spoiler: bool = False
    """Its writer marked it as a spoiler."""


class Sanctuary(Struct):
    name: str
    security: int
    fallen: list[int] = []
    """The dead who are in it."""


class Attack(Struct):
    zombies: int
    caught: list[int] = []
    """If it is a breach, who was inside."""


class Timer(Struct, omit_defaults=True):
    due: float
    length: float
    lasting: bool = False
    """`/undo` leaves it as it is."""
    refused: bool = False
    """Its last deadline was refused, and the table has been told."""


class Countdown(Struct):
    """The time to the next tick. `due` is set while it runs, and `left` while it is stopped."""

    every: int | None = None
    due: float | None = None
    left: float = 0
    silent_ticks: int = 0

    def start_afresh(self) -> None:
        self.due, self.left = None, self.every or 0


class StoredSlot(Struct, omit_defaults=True):
    version: int
    data: Any
    lasting: bool = False
    inherited: bool = False


class Tally(Struct, frozen=True):
    day: int
    clock: int
    supplies: int
    security: int | None


class OwnRule(Struct, frozen=True):
    """A rule or deck that was added in the chat. Its text is stored apart, under `id`."""

    kind: str
    id: str
    author: str
    """An account."""


class Campaign(Struct, kw_only=True, omit_defaults=True):
    """One game. docs/plugins.md says which members a plugin may rely on."""

    id: str
    """Empty in the placeholder that commands get where there is no campaign."""
    title: str = ""
    rules: list[str]
    """The base ruleset, then the others in the order they were turned on."""
    own_rules: dict[str, OwnRule] = {}
    settings: dict[str, int | bool | str | None] = {}
    phase: Phase = Phase.SETUP
    zm: int = 0
    """The ZM's id among the players, or 0 if there is no ZM."""
    host: int = 0
    """While there is no ZM, the id of the player who begins and ends sessions."""
    stand_in: Player | None = None
    """While there is no ZM, it takes their place. It has no account."""
    solo: bool = False
    """It was started in a private chat, which is its room."""
    from_release_1: bool = False
    session: int = 0
    day: int = 1
    clock: int = 1
    supplies: int = 0
    sanctuary: Sanctuary | None = None
    attack: Attack | None = None
    complication: bool = False
    counters: dict[str, int] = {}
    """The party's. Only a `Counter` reads and writes these, and a survivor's."""
    players: list[Player] = []
    survivors: list[Survivor] = []
    last_survivor: int = 0
    """The highest id that `/undo` has taken away, so that no later survivor gets it."""
    deaths: list[int] = []
    truths: list[Truth] = []
    truths_written: int = 0
    revealed: list[str] = []
    timers: dict[str, Timer] = {}
    slots: dict[str, StoredSlot] = {}
    countdown: Countdown = field(default_factory=Countdown)

    @property
    def in_session(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    @property
    def tally(self) -> Tally:
        security = self.sanctuary.security if self.sanctuary else None
        return Tally(self.day, self.clock, self.supplies, security)

    @property
    def has_zm(self) -> bool:
        return bool(self.zm)

    @property
    def zombie_master(self) -> Player:
        return self.player(self.zm)

    def player(self, number: int) -> Player:
        return self.players[number - 1] if number else self.stand_in or new_stand_in()

    def survivor(self, number: int) -> Survivor:
        if not (found := self.find_survivor(number)):
            raise IndexError(f"there is no survivor {number}")
        return found

    def find_survivor(self, number: int | None) -> Survivor | None:
        """None if `/undo` has taken them away."""
        return next((each for each in self.survivors if each.id == number), None)

    def next_survivor_id(self) -> int:
        return max([self.last_survivor, *(each.id for each in self.survivors)]) + 1

    def player_with(self, account: str) -> Player | None:
        for player in self.players:
            if player.account == account:
                return player
        return None

    def enrol(self, person: Person) -> Player:
        """The person's place in the campaign, made if they had none."""
        if not (player := self.player_with(person.account)):
            number = len(self.players) + 1
            player = Player(
                id=number, account=person.account, name=person.name, handle=person.handle
            )
            self.players.append(player)
        return player

    def owner(self, survivor: Survivor) -> Player:
        return self.player(survivor.player or self.zm)

    def survivors_of(self, player: Player) -> list[Survivor]:
        return [survivor for survivor in self.survivors if self.owner(survivor) is player]

    def living(self, group: int | None = None) -> list[Survivor]:
        return [s for s in self.survivors if s.alive and group in (None, s.group)]

    def present(self, group: int | None = None) -> list[Survivor]:
        return [survivor for survivor in self.living(group) if not self.is_away(survivor)]

    def companions(self, survivor: Survivor) -> list[Survivor]:
        return [other for other in self.present(survivor.group) if other is not survivor]

    def is_away(self, survivor: Survivor) -> bool:
        return survivor.player is not None and self.player(survivor.player).away

    def is_inside(self, survivor: Survivor) -> bool:
        if not self.sanctuary:
            return False
        if survivor.alive:
            return survivor.group == MAIN_GROUP
        return survivor.in_play and survivor.id in self.sanctuary.fallen

    def new_group(self) -> int:
        return max(survivor.group for survivor in self.survivors) + 1
