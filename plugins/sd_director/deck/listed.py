"""A part of a deck, with what the director asks about it at every draw."""

from collections.abc import Mapping
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from sd_core.api import Words, phrase
from sd_director.deck.form import Card, Scene
from sd_director.deck.texts import MEMORIES

PREFIX = "deck."
"""The start of the key of each phrase that is in a deck."""

B = TypeVar("B", covariant=True)


class Listed(Struct, Generic[B], frozen=True, eq=False, dict=True):
    """A card, prompt, epilogue or party, with its place in the decks."""

    id: str
    """The deck's name and the dotted key: `common.scenes.pharmacy`."""
    body: B
    values: frozenset[str] = frozenset()
    """Those that its texts use."""
    prefix: str = PREFIX

    @cached_property
    def deck(self) -> str:
        return self.id.partition(".")[0]

    def key(self, field: str = "") -> str:
        return f"{self.prefix}{self.id}.{field}" if field else self.prefix + self.id

    def words(self, field: str, values: Mapping[str, Words]) -> Words:
        return phrase(self.key(field), **values)


class ListedCard(Listed[Card], frozen=True):
    @cached_property
    def kind(self) -> str:
        """A scene's `when`, or else the name of the card's table, such as `strangers`."""
        return self.body.when if isinstance(self.body, Scene) else self.id.split(".")[1]

    @cached_property
    def remembers(self) -> bool:
        """Whether it draws on what has happened in this game."""
        return bool(self.body.needs) or not MEMORIES.isdisjoint(self.values)

    @cached_property
    def offers_gear(self) -> bool:
        return any(each.gain.gear for each in self.body.approaches().values())
