"""A part of a deck, with what the director asks about it at every draw."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from sd_core.api import Words, phrase
from sd_director.deck.form import Card, Scene
from sd_director.deck.texts import MEMORIES

PREFIX = "deck."
"""The start of the key of each phrase that is in a deck."""

B = TypeVar("B", covariant=True)


class Listed(Generic[B]):
    """A card, prompt, epilogue or party, with its place in the decks."""

    def __init__(
        self, deck: str, key: str, body: B, values: frozenset[str], prefix: str = PREFIX
    ) -> None:
        """`key` is dotted, as in `scenes.pharmacy`. `values` are those that its texts use."""
        self.id, self.deck, self.body, self.values = f"{deck}.{key}", deck, body, values
        self._prefix = prefix

    def key(self, field: str = "") -> str:
        return f"{self._prefix}{self.id}.{field}" if field else self._prefix + self.id

    def words(self, field: str, values: Mapping[str, Words]) -> Words:
        return phrase(self.key(field), **values)


class ListedCard(Listed[Card]):
    def __init__(
        self, deck: str, key: str, body: Card, values: frozenset[str], prefix: str = PREFIX
    ) -> None:
        super().__init__(deck, key, body, values, prefix)
        self.kind: str = body.when if isinstance(body, Scene) else key.partition(".")[0]
        """A scene's `when`, or else the name of the card's table, such as `strangers`."""
        self.remembers = bool(body.needs) or not MEMORIES.isdisjoint(values)
        """Whether it draws on what has happened in this game."""
        self.offers_gear = any(each.gain.gear for each in body.approaches().values())
