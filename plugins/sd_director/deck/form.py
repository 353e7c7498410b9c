"""What a deck's file may hold. docs/decks.md explains each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

TYPES = ("clever", "dangerous", "fast", "sneaky", "strong")
ANY = "any"
"""In place of a type: an approach that suits everyone who can roll."""

Amount = Annotated[int, Meta(ge=0)]
"""Its upper limit is in `reading`, since a game may raise it above what a deck can ask for."""
GearKind = Literal["tool", "melee", "gun"]
Stake = Literal["supplies", "gear", "clock", "fear", "cut_off", "sanctuary", "bite", "life"]
Moment = Literal["outside", "quiet", "attack", "cut_off", "zombie"]
Fate = Literal["rescued", "infected", "dead", "turned", "zombie"]


class Gain(Struct, frozen=True, omit_defaults=True):
    """What an approach brings, if it succeeds."""

    supplies: Amount = 0
    gear: GearKind | None = None
    clock: Amount = 0
    """Ranks taken off the clock."""
    head_start: Amount = 0
    """Ranks taken off the clock later, as it rises."""
    dice: Amount = 0
    """For the party's next roll."""
    security: Amount = 0
    calm: bool = False
    cure: bool = False


class Cost(Struct, frozen=True, omit_defaults=True):
    """What an approach costs, however it ends."""

    supplies: Amount = 0
    gear: bool = False
    clock: Amount = 0
    fear: bool = False


class Approach(Struct, frozen=True, kw_only=True):
    """One way to meet a scene. As it is, it needs no roll."""

    do: str
    then: str = ""
    gain: Gain = Gain()
    cost: Cost = Cost()
    helps: bool = False
    remember: str = ""


class Roll(Approach, frozen=True, kw_only=True):
    """An approach that is a risk."""

    stake: Stake | None = None
    gear: GearKind | None = None
    alone: bool = False
    harm: Cost = Cost()
    """What a Zombie's success costs the living."""


class Card(Struct, frozen=True, kw_only=True):
    """A situation, and the ways to meet it."""

    text: str
    won: str = ""
    lost: str = ""
    roll: dict[str, Roll] = {}
    choose: dict[str, Approach] = {}
    tags: list[str] = []
    needs: str = ""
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


class Scenario(Struct, frozen=True):
    title: str
    about: str
    intro: str
    ending: str
    tags: list[str] = []


class Epilogue(Struct, frozen=True):
    fate: Fate
    text: str
    type: str = ""
    tags: list[str] = []


class Party(Struct, frozen=True):
    title: str
    members: dict[str, str]
    """Each name, with its type."""


class Deck(Struct, frozen=True, kw_only=True):
    """One file. It is a scenario if it has `scenario`, `opening` and `finale`."""

    types: list[str] = []
    tags: dict[str, str] = {}
    scenario: Scenario | None = None
    opening: Card | None = None
    finale: Finale | None = None
    scenes: dict[str, Scene] = {}
    complications: dict[str, Card] = {}
    strangers: dict[str, Stranger] = {}
    prompts: dict[str, str] = {}
    epilogues: dict[str, Epilogue] = {}
    parties: dict[str, Party] = {}

    def cards(self) -> dict[str, Card]:
        """Each card by its dotted key, such as `scenes.pharmacy`."""
        ends = {"opening": self.opening, "finale": self.finale}
        return {
            **{key: card for key, card in ends.items() if card},
            **{f"scenes.{key}": card for key, card in self.scenes.items()},
            **{f"complications.{key}": card for key, card in self.complications.items()},
            **{f"strangers.{key}": card for key, card in self.strangers.items()},
        }
