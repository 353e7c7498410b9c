"""The installed decks. No file is read until a room needs one of its cards."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec import convert

from sd_core.api import Translatable, read_toml, read_translation
from sd_director.deck.compiling import Mistakes, compile_deck
from sd_director.deck.form import Deck
from sd_director.deck.listed import PREFIX, Compiled, ListedCard
from sd_director.deck.reading import check_translation, name_of, read_deck

SHIPPED = Path(__file__).parent.parent / "decks"
_COMMON = "common"

log = logging.getLogger(__name__)


class Shelf:
    """The shipped decks and the admin's. A deck is named by its file."""

    def __init__(self, more: Sequence[Path] = ()) -> None:
        self._more = more
        self._translations: dict[tuple[str, str], dict[str, str]] = {}

    @cached_property
    def decks(self) -> dict[str, Compiled]:
        """Those that have no mistake."""
        decks = {}
        for name, path in self._paths.items():
            deck, mistakes = self._read(path) if path in self._more else (_shipped(path), [])
            if mistakes:
                log.warning("A deck is left out. `shotgun-diaries check` has more. %s", mistakes[0])
            else:
                decks[name] = deck
        return decks

    @cached_property
    def cards(self) -> dict[str, ListedCard]:
        return {card.id: card for deck in self.decks.values() for card in deck.cards}

    @property
    def tags(self) -> dict[str, str]:
        """Each content tag, with the key of its label."""
        return {
            tag: f"{PREFIX}{name}.tags.{tag}"
            for name, deck in self.decks.items()
            for tag in deck.source.tags
        }

    def for_story(self, name: str = "") -> list[Compiled]:
        """What a game of that story can draw on: its own deck, and those that are no story."""
        return [deck for key, deck in self.decks.items() if key == name or not deck.source.scenario]

    def find_phrase(self, key: str, language: str) -> str | None:
        if not key.startswith(PREFIX):
            return None
        name, _, field = key.removeprefix(PREFIX).partition(".")
        if not (original := name in self.decks and self.decks[name].texts.get(field)):
            return None
        if (name, language) not in self._translations:
            sound, _ = read_translation(
                self._translation_of(name, language), self.decks[name].texts
            )
            self._translations[name, language] = sound
        return self._translations[name, language].get(field, original)

    def translatable(self, language: str) -> Iterator[Translatable]:
        for name, deck in self.decks.items():
            yield Translatable(self._translation_of(name, language), f"{PREFIX}{name}.", deck.texts)

    def inspect(self) -> Iterator[str]:
        """The mistakes in the admin's decks, and in their translations."""
        for path in self._more:
            yield from self.mistakes_in(path)

    def mistakes_in(self, path: Path) -> list[str]:
        deck, mistakes = self._read(path)
        for translation in () if mistakes else translations_of(path):
            mistakes += check_translation(deck, translation)
        return mistakes

    @cached_property
    def _paths(self) -> dict[str, Path]:
        paths = (SHIPPED / f"{_COMMON}.toml", *sorted(SHIPPED.glob("*.toml")), *self._more)
        return {name_of(path): path for path in paths}

    @cached_property
    def _common_tags(self) -> set[str]:
        """An admin's own common deck adds to the shipped one's, which the other decks use."""
        own = (read_deck(path)[0] for path in self._more if name_of(path) == _COMMON)
        return {
            tag
            for deck in (_shipped(SHIPPED / f"{_COMMON}.toml"), *own)
            for tag in deck.source.tags
        }

    def _read(self, path: Path) -> tuple[Compiled, list[str]]:
        return read_deck(path, self._common_tags)

    def _translation_of(self, name: str, language: str) -> Path:
        return self._paths[name].parent / language / self._paths[name].name


@cache
def _shipped(path: Path) -> Compiled:
    """The tests check a shipped deck, so that no table has to wait while it is checked."""
    return compile_deck(name_of(path), convert(read_toml(path), Deck), Mistakes())


def translations_of(path: Path) -> list[Path]:
    folders = sorted(path.parent.glob("[a-z][a-z]")) + sorted(path.parent.glob("[a-z][a-z]-*"))
    return [folder / path.name for folder in folders if (folder / path.name).is_file()]
