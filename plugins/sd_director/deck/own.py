"""Decks that a campaign has added in the chat. It gets a director with a larger shelf."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sd_core.api import Form, Mistake, Variant, written
from sd_director.deck.form import Deck
from sd_director.deck.listed import PREFIX, Compiled
from sd_director.deck.reading import read_tables
from sd_director.deck.shelf import Shelf

_ONLY_IN_A_DECK = set(Deck.__struct_fields__) - {"types", "counters", "tags"}
_LONGEST_NAME, _MOST_MISTAKES = 30, 3


class _LargerShelf(Shelf):
    def __init__(self, shelf: Shelf, name: str, deck: Compiled) -> None:
        super().__init__()
        self.decks = shelf.decks | {name: deck}
        self._shelf, self._prefix, self._own = shelf, f"{PREFIX}{name}.", deck.texts

    def find_phrase(self, key: str, language: str) -> str | None:
        if key.startswith(self._prefix):
            return self._own.get(key.removeprefix(self._prefix))
        return self._shelf.find_phrase(key, language)


class OwnDecks:
    """Implements `OwnForm`. A deck's rule has no `source`, so only its title is shown."""

    kind, last_resort, most_bytes = "deck", False, 1_000_000

    def __init__(self, shelf: Shelf, variants: Callable[[Shelf], list[Variant]]) -> None:
        self._shelf, self._variants = shelf, variants

    def split(self, tables: dict[str, Any], file: str) -> Mapping[str, object]:
        """A deck is named by its file, or else by its title."""
        if _ONLY_IN_A_DECK.isdisjoint(tables):
            return {}
        scenario = tables.get("scenario")
        title = scenario.get("title", "") if isinstance(scenario, dict) else ""
        # A download's copy is called `fog (1).toml`, and is still the same deck.
        stem = re.sub(r"( ?\(\d+\)|\.deck|\.toml)+$", "", file[:100])
        words = re.findall(r"[^\W_]+", Form.word(stem or str(title)))
        return {"-".join(words)[:_LONGEST_NAME].strip("-") or "deck": tables}

    def compile(self, name: str, part: Any) -> Compiled:
        if name in ("common", "plain"):
            raise Mistake("mistake.name_taken", name=name)
        deck, mistakes = read_tables(name, part, self._shelf.tags, _MOST_MISTAKES)
        if mistakes:
            mistakes[0].others = mistakes[1:_MOST_MISTAKES]
            raise mistakes[0]
        return deck

    def read(
        self, name: str, compiled: Compiled, others: Sequence[Variant], *, on: bool
    ) -> Sequence[Variant]:
        title = compiled.source.scenario.title if compiled.source.scenario else name
        rule = Variant(name=name, about=written(title))
        return [rule, *(self._variants(_LargerShelf(self._shelf, name, compiled)) if on else ())]
