"""The installed decks. No file is read until a room needs one of its cards."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct

from sd_core.api import Problem, Translatable, Words, phrase
from sd_director.deck.form import Card, Deck, Epilogue, Party, Scene
from sd_director.deck.reading import check_translation, fault_in_translation, read_deck, read_toml
from sd_director.deck.texts import MEMORIES, flatten, texts_of, values_in

SHIPPED = Path(__file__).parent.parent / "decks"
_COMMON = "common"
_PREFIX = "deck."

log = logging.getLogger(__name__)
T = TypeVar("T")
B = TypeVar("B", covariant=True)


class Listed(Struct, Generic[B], frozen=True, eq=False):
    """A card, prompt, epilogue or party, with its place in the decks."""

    id: str
    """The deck's name and the dotted key: `common.scenes.pharmacy`."""
    body: B
    values: frozenset[str] = frozenset()
    """Those that its texts use."""
    prefix: str = _PREFIX

    @property
    def deck(self) -> str:
        return self.id.partition(".")[0]

    def key(self, field: str = "") -> str:
        return f"{self.prefix}{self.id}.{field}" if field else self.prefix + self.id

    def words(self, field: str, values: Mapping[str, Words]) -> Words:
        return phrase(self.key(field), **values)


def remembers(card: Listed[Card]) -> bool:
    """Whether it draws on what has happened in this game."""
    return bool(card.body.needs) or not MEMORIES.isdisjoint(card.values)


def kind_of(card: Listed[Card]) -> str:
    """A scene's `when`, or else the name of the card's table, such as `strangers`."""
    return card.body.when if isinstance(card.body, Scene) else card.id.split(".")[1]


class Stock(Struct):
    """All that one game can draw: the common decks, and its scenario's."""

    cards: dict[str, list[Listed[Card]]] = {}
    """By kind."""
    prompts: list[Listed[str]] = []
    epilogues: list[Listed[Epilogue]] = []
    parties: list[Listed[Party]] = []


class Shelf:
    """The shipped decks and the admin's. A deck is named by its file."""

    def __init__(self, more: Sequence[Path] = ()) -> None:
        self._more = more
        self._stocks: dict[str, Stock] = {}
        self._translations: dict[tuple[str, str], dict[str, str]] = {}

    @cached_property
    def decks(self) -> dict[str, Deck]:
        """Those that have no mistake."""
        decks = {}
        for name, deck, mistakes in self._read():
            if mistakes:
                log.warning("A deck is left out. `shotgun-diaries check` has more. %s", mistakes[0])
            else:
                decks[name] = deck
        return decks

    @cached_property
    def cards(self) -> dict[str, Listed[Card]]:
        listed = (
            self._list(name, key, card)
            for name, deck in self.decks.items()
            for key, card in deck.cards().items()
        )
        return {card.id: card for card in listed}

    @property
    def tags(self) -> dict[str, str]:
        """Each content tag, with the key of its label."""
        return {
            tag: f"{_PREFIX}{name}.tags.{tag}"
            for name, deck in self.decks.items()
            for tag in deck.tags
        }

    def stock(self, scenario: str = "") -> Stock:
        if scenario not in self._stocks:
            self._stocks[scenario] = self._gather(scenario)
        return self._stocks[scenario]

    def find_phrase(self, key: str, language: str) -> str | None:
        if not key.startswith(_PREFIX):
            return None
        name, _, field = key.removeprefix(_PREFIX).partition(".")
        if not (original := self._texts.get(name, {}).get(field)):
            return None
        if (name, language) not in self._translations:
            self._translations[name, language] = self._translate(name, language)
        return self._translations[name, language].get(field, original)

    def translatable(self, language: str) -> Iterator[Translatable]:
        for name, texts in self._texts.items():
            path = self._paths[name]
            yield Translatable(path.parent / language / path.name, f"{_PREFIX}{name}.", texts)

    def inspect(self) -> Iterator[str]:
        """The mistakes in every deck, and in the translations of the admin's."""
        for name, deck, mistakes in self._read():
            yield from mistakes
            if (path := self._paths[name]) in self._more and not mistakes:
                for translation in translations_of(path):
                    yield from check_translation(deck, translation)

    @cached_property
    def _paths(self) -> dict[str, Path]:
        return {name_of(path): path for path in (*sorted(SHIPPED.glob("*.toml")), *self._more)}

    @cached_property
    def _texts(self) -> dict[str, dict[str, str]]:
        return {name: texts_of(deck) for name, deck in self.decks.items()}

    def _read(self) -> Iterator[tuple[str, Deck, list[str]]]:
        common, mistakes = _read_deck(self._paths[_COMMON], ())
        yield _COMMON, common, mistakes
        # An admin's own common deck may lack tags that the other shipped decks use.
        tags = (*common.tags, *_read_deck(SHIPPED / f"{_COMMON}.toml", ())[0].tags)
        for name, path in self._paths.items():
            if name != _COMMON:
                yield name, *_read_deck(path, tags)

    def _list(self, name: str, key: str, body: T) -> Listed[T]:
        return Listed(f"{name}.{key}", body, frozenset(self._values.get(f"{name}.{key}", ())))

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        values: dict[str, set[str]] = {}
        for name, texts in self._texts.items():
            for key, text in texts.items():
                depth = 1 if key.startswith(("opening", "finale")) else 2
                owner = ".".join([name, *key.split(".")[:depth]])
                values.setdefault(owner, set()).update(values_in(text))
        return values

    def _gather(self, scenario: str) -> Stock:
        stock = Stock()
        names = [name for name, deck in self.decks.items() if name == scenario or not deck.scenario]
        for card in self.cards.values():
            if card.deck in names:
                stock.cards.setdefault(kind_of(card), []).append(card)
        for name in names:
            deck = self.decks[name]
            stock.prompts += (self._list(name, f"prompts.{k}", v) for k, v in deck.prompts.items())
            stock.parties += (self._list(name, f"parties.{k}", v) for k, v in deck.parties.items())
            stock.epilogues += (
                self._list(name, f"epilogues.{k}", v) for k, v in deck.epilogues.items()
            )
        return stock

    def _translate(self, name: str, language: str) -> dict[str, str]:
        path, originals = self._paths[name], self._texts[name]
        try:
            texts = dict(flatten(read_toml(path.parent / language / path.name)))
        except Problem:
            return {}
        # With the originals' own keys, all languages share one copy of each.
        return {
            key: str(texts[key])
            for key, original in originals.items()
            if key in texts and not fault_in_translation(texts[key], original)
        }


_read_shipped = cache(read_deck)


def _read_deck(path: Path, tags: tuple[str, ...]) -> tuple[Deck, list[str]]:
    """An admin's deck is read again at each reload. A shipped one cannot have changed."""
    return (_read_shipped if path.parent == SHIPPED else read_deck)(path, tags)


def name_of(path: Path) -> str:
    """A deck's name is one word with no dot, since keys and commands hold it."""
    return "-".join(path.stem.lower().replace(".", " ").split())


def translations_of(path: Path) -> list[Path]:
    folders = sorted(path.parent.glob("[a-z][a-z]")) + sorted(path.parent.glob("[a-z][a-z]-*"))
    return [folder / path.name for folder in folders if (folder / path.name).is_file()]
