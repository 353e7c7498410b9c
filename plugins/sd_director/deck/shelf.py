"""The installed decks. No file is read until a room needs one of its cards."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from sd_core.api import Translatable, read_translation
from sd_director.deck.form import Deck, Epilogue, Party
from sd_director.deck.listed import PREFIX, Listed, ListedCard
from sd_director.deck.reading import check_translation, read_deck
from sd_director.deck.texts import texts_of, values_in

SHIPPED = Path(__file__).parent.parent / "decks"
_COMMON = "common"

log = logging.getLogger(__name__)
T = TypeVar("T")


class Stock(Struct):
    """All that one game can draw: the common decks, and its scenario's."""

    cards: dict[str, list[ListedCard]] = {}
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
    def cards(self) -> dict[str, ListedCard]:
        listed = (
            ListedCard(name, key, card, self._values_of(name, key))
            for name, deck in self.decks.items()
            for key, card in deck.cards().items()
        )
        return {card.id: card for card in listed}

    @property
    def tags(self) -> dict[str, str]:
        """Each content tag, with the key of its label."""
        return {
            tag: f"{PREFIX}{name}.tags.{tag}"
            for name, deck in self.decks.items()
            for tag in deck.tags
        }

    def stock(self, scenario: str = "") -> Stock:
        if scenario not in self._stocks:
            self._stocks[scenario] = self._gather(scenario)
        return self._stocks[scenario]

    def find_phrase(self, key: str, language: str) -> str | None:
        if not key.startswith(PREFIX):
            return None
        name, _, field = key.removeprefix(PREFIX).partition(".")
        if not (original := self._texts.get(name, {}).get(field)):
            return None
        if (name, language) not in self._translations:
            sound, _ = read_translation(self._translation_of(name, language), self._texts[name])
            self._translations[name, language] = sound
        return self._translations[name, language].get(field, original)

    def translatable(self, language: str) -> Iterator[Translatable]:
        for name, texts in self._texts.items():
            yield Translatable(self._translation_of(name, language), f"{PREFIX}{name}.", texts)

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
        return Listed(name, key, body, self._values_of(name, key))

    def _values_of(self, name: str, key: str) -> frozenset[str]:
        return frozenset(self._values.get(f"{name}.{key}", ()))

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
                stock.cards.setdefault(card.kind, []).append(card)
        for name in names:
            deck = self.decks[name]
            stock.prompts += (self._list(name, f"prompts.{k}", v) for k, v in deck.prompts.items())
            stock.parties += (self._list(name, f"parties.{k}", v) for k, v in deck.parties.items())
            stock.epilogues += (
                self._list(name, f"epilogues.{k}", v) for k, v in deck.epilogues.items()
            )
        return stock

    def _translation_of(self, name: str, language: str) -> Path:
        return self._paths[name].parent / language / self._paths[name].name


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
