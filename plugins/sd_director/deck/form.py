"""What a deck's file may hold. docs/decks.md explains each key.

Tables of conditions and effects are left as they were written. `compiling` reads them.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

TYPES = ("clever", "dangerous", "fast", "sneaky", "strong")
ANY = "any"
"""In place of a type: an approach that suits everyone who can roll."""
ANYWHERE = "anywhere"

GearKind = Literal["tool", "melee", "gun"]
Stake = Literal["supplies", "gear", "clock", "fear", "cut_off", "sanctuary", "bite", "life"]
Moment = Literal["outside", "quiet", "attack", "cut_off", "zombie"]
Fate = Literal["rescued", "infected", "dead", "turned", "zombie"]
Ground = Literal[
    "anywhere", "streets", "shops", "homes", "civic", "works", "indoors", "green", "road", "water"
]
Act = Annotated[int, Meta(ge=1, le=3)]
Table = dict[str, Any]


class Line(Struct, frozen=True, kw_only=True):
    """Words that are told only if their condition holds, and the game has their values."""

    text: str
    if_: Table = field(name="if", default_factory=dict)


class Terms(Struct, frozen=True, kw_only=True):
    """What something brings, costs and changes in the story."""

    if_: Table = field(name="if", default_factory=dict)
    gain: Table = {}
    cost: Table = {}
    change: Table = {}
    remember: str | list[str] = ""
    next: str = ""

    @property
    def remembered(self) -> list[str]:
        words = [self.remember] if isinstance(self.remember, str) else self.remember
        return [each for each in words if each]


class Approach(Terms, frozen=True, kw_only=True):
    """One way to meet a scene. As it is, it needs no roll."""

    do: str
    then: str = ""
    deed: str = ""
    """How an epilogue tells of it."""
    helps: bool = False


class Roll(Approach, frozen=True, kw_only=True):
    """An approach that is a risk."""

    stake: Stake | None = None
    gear: GearKind | None = None
    alone: bool = False
    dice: Annotated[int, Meta(ge=-2, le=2)] = 0
    spend: Annotated[int, Meta(ge=0, le=3)] = 0
    """Supplies that are rolled as dice."""
    harm: Table = {}
    """What a Zombie's success costs the living."""


class Card(Line, frozen=True, kw_only=True):
    """A situation, and the ways to meet it."""

    won: str = ""
    lost: str = ""
    fled: str = ""
    also: dict[str, Line] = {}
    roll: dict[str, Roll] = {}
    choose: dict[str, Approach] = {}
    otherwise: Table = {}
    """The `change` for every way that it can end, unless a success changes the same thing."""
    tags: list[str] = []
    at: list[str] = []
    where: list[Ground] = []
    needs: str = ""
    urgent: bool = False
    last: bool = False
    """The stranger whom it brings back is not met again."""
    day: Annotated[int, Meta(ge=1, le=7)] = 1

    def approaches(self) -> dict[str, Approach]:
        """Each by its dotted key, such as `roll.fast`."""
        return {
            **{f"roll.{key}": each for key, each in self.roll.items()},
            **{f"choose.{key}": each for key, each in self.choose.items()},
        }


class Scene(Card, frozen=True, kw_only=True):
    when: Moment = "outside"
    place: str = ""
    """In a quiet scene, where shelter can be sought."""


class Stranger(Card, frozen=True, kw_only=True):
    name: str
    token: str


class Finale(Card, frozen=True, kw_only=True):
    turn: str
    stay: Approach


class Result(Terms, frozen=True, kw_only=True):
    """What comes of everyone's choices at a crossroads."""

    text: str
    on: str = ""
    """The choice whose takers it falls on."""


class Crossroads(Card, frozen=True, kw_only=True):
    """Every player chooses at once and in private."""

    act: Act | None = None
    pick: str = ""
    """In place of `choose`: the label for choosing one of the party."""
    blind: bool = False
    """What its results bring is not shown beforehand, since that would give the story away."""
    results: dict[str, Result]


class Question(Card, frozen=True, kw_only=True):
    answers: dict[str, str]
    echo: str
    """Brings the answer back in a later scene, if no card has."""


class Place(Terms, frozen=True, kw_only=True):
    title: str
    rumour: str = ""
    text: str = ""
    act: Act
    kinds: list[Ground] = []
    to: list[str] = []
    tags: list[str] = []


class Person(Struct, frozen=True):
    """One of the cast. They start in the first of their states."""

    name: str
    states: dict[str, str]
    """Each with the words that a label and a result have for it."""
    joins: str = ""
    """The state in which they travel with the party."""


class Ending(Line, frozen=True, kw_only=True):
    title: str
    also: dict[str, Line] = {}


class Scenario(Struct, frozen=True):
    title: str
    about: str
    intro: str
    ending: str
    tags: list[str] = []


class Epilogue(Line, frozen=True, kw_only=True):
    fate: Fate
    type: str = ""
    tags: list[str] = []


class Party(Struct, frozen=True):
    title: str
    members: dict[str, str]
    """Each name, with its type."""


class Deck(Struct, frozen=True, kw_only=True):
    """One file. It is a story if it has `scenario`, `opening` and `finale`."""

    types: list[str] = []
    tags: dict[str, str] = {}
    scenario: Scenario | None = None
    counters: dict[str, Table] = {}
    cast: dict[str, Person] = {}
    places: dict[str, Place] = {}
    opening: Card | None = None
    finale: Finale | None = None
    scenes: dict[str, Scene] = {}
    complications: dict[str, Card] = {}
    strangers: dict[str, Stranger] = {}
    crossroads: dict[str, Crossroads] = {}
    questions: dict[str, Question] = {}
    hopes: dict[str, Line] = {}
    endings: dict[str, Ending] = {}
    prompts: dict[str, str] = {}
    epilogues: dict[str, Epilogue] = {}
    parties: dict[str, Party] = {}

    def cards(self) -> dict[str, Card]:
        """Each card by its dotted key, such as `scenes.pharmacy`."""
        ends = {"opening": self.opening, "finale": self.finale}
        cards = {key: card for key, card in ends.items() if card}
        for table in ("scenes", "complications", "strangers", "crossroads", "questions"):
            cards.update((f"{table}.{key}", card) for key, card in getattr(self, table).items())
        return cards

    @property
    def start(self) -> str:
        """The route's first place, if it has a route."""
        return self.opening.at[0] if self.opening and self.opening.at else ""

    @property
    def goal(self) -> str:
        return self.finale.at[0] if self.finale and self.finale.at else ""
