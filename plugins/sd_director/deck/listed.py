"""The parts of a deck as a game uses them: each with its rules read, and its place in the decks."""

from collections.abc import Mapping
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from sd_core.api import Condition, Counter, Effect, Words, phrase
from sd_director.deck.form import Card, Deck, Ending, Epilogue, Line, Party, Place

PREFIX = "deck."
"""The start of the key of each phrase that is in a deck."""
NOBODY = "nobody"
"""The ending of a game with no rescue."""

B = TypeVar("B", covariant=True)
Effects = tuple[Effect, ...]


class Rules(Struct, frozen=True):
    """The conditions and effects of an approach, a place or a result."""

    condition: Condition = Condition()
    gain: Effects = ()
    cost: Effects = ()
    change: Effects = ()
    harm: Effects = ()

    @property
    def effects(self) -> Effects:
        return (*self.change, *self.gain, *self.cost)


class Listed(Struct, Generic[B], frozen=True, eq=False, dict=True):
    """A card, or any other part of a deck that has words."""

    deck: str
    path: str
    """Dotted, as in `scenes.pharmacy`."""
    body: B
    values: frozenset[str] = frozenset()
    """Those that its texts use."""
    rules: Rules = Rules()
    """For a card, `change` is its `otherwise`."""
    parts: Mapping[str, Rules] = {}
    """Its approaches and results, by their dotted key."""
    also: tuple["Listed[Line]", ...] = ()
    prefix: str = PREFIX

    @cached_property
    def id(self) -> str:
        return f"{self.deck}.{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def kind(self) -> str:
        """A scene's `when`, or else the name of its table, such as `strangers`."""
        return getattr(self.body, "when", None) or self.path.partition(".")[0]

    def key(self, field: str = "") -> str:
        return f"{self.prefix}{self.id}.{field}" if field else self.prefix + self.id

    def words(self, field: str, values: Mapping[str, Words] | None = None) -> Words:
        return phrase(self.key(field), **(values or {}))


ListedCard = Listed[Card]


class Compiled(Struct):
    """One deck, ready to play."""

    source: Deck
    texts: dict[str, str] = {}
    counters: list[Counter] = []
    cards: list[ListedCard] = []
    places: dict[str, Listed[Place]] = {}
    hopes: dict[str, Listed[Line]] = {}
    endings: list[Listed[Ending]] = []
    epilogues: list[Listed[Epilogue]] = []
    prompts: list[Listed[str]] = []
    parties: list[Listed[Party]] = []
    piles: dict[str, list[ListedCard]] = {}
    """The cards that can be drawn, by kind."""
    followers: set[str] = set()
    """The ids of the cards that a `next` names. They come in no other way."""
