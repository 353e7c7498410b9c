"""The installed decks. No file is read until a room needs one of its cards."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from sd_core.api import Translatable, read_translation
from sd_director.deck.form import Epilogue, Line, Party
from sd_director.deck.listed import PREFIX, Compiled, Listed, ListedCard
from sd_director.deck.reading import check_translation, name_of, read_deck

SHIPPED = Path(__file__).parent.parent / "decks"
_COMMON = "common"

log = logging.getLogger(__name__)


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
    def decks(self) -> dict[str, Compiled]:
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
        return {card.id: card for deck in self.decks.values() for card in deck.cards}

    @cached_property
    def lines(self) -> dict[str, Listed[Line]]:
        """The cards' `also`."""
        return {line.id: line for card in self.cards.values() for line in card.also}

    @property
    def tags(self) -> dict[str, str]:
        """Each content tag, with the key of its label."""
        return {
            tag: f"{PREFIX}{name}.tags.{tag}"
            for name, deck in self.decks.items()
            for tag in deck.source.tags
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
        return {name: deck.texts for name, deck in self.decks.items()}

    def _read(self) -> Iterator[tuple[str, Compiled, list[str]]]:
        common, mistakes = _read_deck(self._paths[_COMMON], ())
        yield _COMMON, common, mistakes
        # An admin's own common deck may lack tags that the other shipped decks use.
        tags = (*common.source.tags, *_read_deck(SHIPPED / f"{_COMMON}.toml", ())[0].source.tags)
        for name, path in self._paths.items():
            if name != _COMMON:
                yield name, *_read_deck(path, tags)

    def _gather(self, scenario: str) -> Stock:
        stock = Stock()
        for name, deck in self.decks.items():
            if name == scenario or not deck.source.scenario:
                for card in (each for each in deck.cards if each.id not in deck.followers):
                    stock.cards.setdefault(card.kind, []).append(card)
                stock.prompts += deck.prompts
                stock.parties += deck.parties
                stock.epilogues += deck.epilogues
        return stock

    def _translation_of(self, name: str, language: str) -> Path:
        return self._paths[name].parent / language / self._paths[name].name


_read_shipped = cache(read_deck)


def _read_deck(path: Path, tags: tuple[str, ...]) -> tuple[Compiled, list[str]]:
    """An admin's deck is read again at each reload. A shipped one cannot have changed."""
    return (_read_shipped if path.parent == SHIPPED else read_deck)(path, tags)


def translations_of(path: Path) -> list[Path]:
    folders = sorted(path.parent.glob("[a-z][a-z]")) + sorted(path.parent.glob("[a-z][a-z]-*"))
    return [folder / path.name for folder in folders if (folder / path.name).is_file()]
