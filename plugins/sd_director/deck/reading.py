"""Reads a deck's file, and finds its mistakes. Nothing in a deck is ever evaluated."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from sd_core.api import HELPLESS, Problem, read_section, read_toml, read_translation, require_known
from sd_director.deck.form import (
    ANY,
    TYPES,
    Approach,
    Card,
    Cost,
    Deck,
    Finale,
    Gain,
    Scene,
    Stranger,
)
from sd_director.deck.texts import (
    VALUES,
    empty_texts,
    flatten,
    has_stray_brace,
    texts_of,
    values_in,
)

MOST_WORDS = 60
LONGEST_LABEL = 48
LARGEST_AMOUNT = 9
MOST_IN_A_PARTY = 3

_KEY = re.compile(r"[a-z0-9_-]+")
_TABLES = ("scenes", "complications", "strangers", "epilogues", "parties")


class Mistakes(list[str]):
    """What is wrong with a file. Each line starts with the dotted key that it concerns."""

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.append(str(problem))

    def require_known(self, word: str, known: Collection[str], what: str, where: str) -> None:
        with self.noted():
            require_known(word, sorted(known), what, where)


def read_deck(path: Path, shared_tags: Collection[str] = ()) -> tuple[Deck, list[str]]:
    """The deck and its mistakes. A deck with a mistake is not fit to play."""
    deck, mistakes = Deck(), Mistakes()
    try:
        tables = read_toml(path)
    except Problem as problem:
        return deck, [str(problem)]
    with mistakes.noted():
        if not tables:
            raise Problem("is empty.")
        deck = _shape(tables, mistakes)
        _check(deck, {*shared_tags, *deck.tags}, mistakes)
    return deck, [f"{path}: {mistake}" for mistake in mistakes]


def check_translation(deck: Deck, path: Path) -> list[str]:
    """What a translation lacks or gets wrong."""
    originals = texts_of(deck)
    try:
        written = dict(flatten(read_toml(path)))
    except Problem as problem:
        return [str(problem)]
    missing = [f"{path}: {key}: missing." for key in originals if key not in written]
    return missing + read_translation(path, originals)[1]


def _shape(tables: dict[str, Any], mistakes: Mistakes) -> Deck:
    """Reads each card alone first, so that one mistake does not hide the next."""
    for name in _TABLES:
        if isinstance(cards := tables.get(name), dict):
            tables[name] = {}
            for key, card in cards.items():
                with mistakes.noted():
                    read_section({name: {key: card}}, Deck, "")
                    tables[name][key] = card
    return read_section(tables, Deck, "")


def _check(deck: Deck, tags: Collection[str], mistakes: Mistakes) -> None:
    cards = deck.cards()
    ends = {"scenario": deck.scenario, "opening": deck.opening, "finale": deck.finale}
    if any(ends.values()):
        mistakes += (f"{key}: a scenario needs this table." for key in ends if not ends[key])
    for name in (*_TABLES, "prompts", "tags"):
        _check_keys(getattr(deck, name), name, mistakes)
    for where, card in cards.items():
        mistakes += (f"{where}.{fault}" for fault in _faults_in(card))
        _check_keys(card.choose, f"{where}.choose", mistakes)
        for kind in card.roll:
            mistakes.require_known(kind, (*TYPES, ANY, *deck.types), "type", f"{where}.roll")
        for tag in card.tags:
            mistakes.require_known(tag, tags, "tag", f"{where}.tags")
        if card.needs:
            others = (each for each in cards.values() if each is not card)
            remembered = {each.remember for other in others for each in other.approaches().values()}
            mistakes.require_known(card.needs, remembered - {""}, "memory", f"{where}.needs")
    _check_extras(deck, tags, mistakes)
    _check_texts(deck, mistakes)


def _check_keys(keys: Collection[str], where: str, mistakes: Mistakes) -> None:
    hint = "a key may hold only a to z, digits, - and _."
    mistakes += (f'{where}."{key}": {hint}' for key in keys if not _KEY.fullmatch(key))


def _faults_in(card: Card) -> Iterator[str]:
    when = card.when if isinstance(card, Scene) else ""
    approaches = card.approaches()
    if (words := len(card.text.split())) > MOST_WORDS:
        yield f"text: it has {words} words, and {MOST_WORDS} is the most."
    if isinstance(card, Finale):
        if ANY not in card.roll:
            yield "roll.any: a finale needs a roll that anyone can make."
    elif not card.choose:
        yield "choose: a card needs an approach with no roll."
    elif len(card.choose) + (ANY in card.roll) < 2:
        yield "roll.any: add it, or a second `choose`, so that every survivor has a choice."
    if len(card.choose) > 3:
        yield "choose: three is the most."
    if isinstance(card, Stranger) and not any(each.helps for each in approaches.values()):
        yield "roll: one approach must have `helps = true`."
    for key, approach in approaches.items():
        yield from (f"{key}.{fault}" for fault in _faults_in_approach(approach))
    yield from _faults_in_rolls(card, for_a_zombie=when == "zombie")


def _faults_in_approach(approach: Approach) -> Iterator[str]:
    if len(approach.do.strip()) > LONGEST_LABEL:
        yield f"do: {LONGEST_LABEL} characters is the most."
    for key, value in flatten(msgspec.to_builtins(approach)):
        if isinstance(value, int) and value > LARGEST_AMOUNT:
            yield f"{key}: {LARGEST_AMOUNT} is the most."


def _faults_in_rolls(card: Card, *, for_a_zombie: bool) -> Iterator[str]:
    for key, roll in card.roll.items():
        if for_a_zombie and roll.stake:
            yield f"roll.{key}.stake: a Zombie has nothing to lose."
        if not for_a_zombie and roll.harm != Cost():
            yield f"roll.{key}.harm: only a Zombie does harm."
        if isinstance(card, Finale):
            if roll.stake or roll.gain != Gain() or roll.cost != Cost():
                yield f"roll.{key}: it is for the survivor's life, with no stake, gain or cost."
        elif not (for_a_zombie or roll.stake):
            yield f"roll.{key}.stake: say what a failure costs."


def _check_extras(deck: Deck, tags: Collection[str], mistakes: Mistakes) -> None:
    types = (*TYPES, HELPLESS, *deck.types)
    for tag in deck.scenario.tags if deck.scenario else ():
        mistakes.require_known(tag, tags, "tag", "scenario.tags")
    for key, epilogue in deck.epilogues.items():
        mistakes.require_known(epilogue.type or HELPLESS, types, "type", f"epilogues.{key}.type")
        for tag in epilogue.tags:
            mistakes.require_known(tag, tags, "tag", f"epilogues.{key}.tags")
    for key, party in deck.parties.items():
        if not 0 < len(party.members) <= MOST_IN_A_PARTY:
            mistakes.append(f"parties.{key}.members: name 1 to {MOST_IN_A_PARTY} survivors.")
        for name, kind in party.members.items():
            mistakes.require_known(kind, types, "type", f"parties.{key}.members.{name}")


def _check_texts(deck: Deck, mistakes: Mistakes) -> None:
    texts = texts_of(deck)
    used: dict[str, set[str]] = {}
    for key, text in texts.items():
        if has_stray_brace(text):
            mistakes.append(f"{key}: a brace is not part of a value such as {{name}}.")
        for value in values_in(text):
            mistakes.require_known(value, _values_for(key), "value", key)
        used.setdefault(".".join(key.split(".")[:2]), set()).update(values_in(text))
    for where, values in used.items():
        if "token" in values and len(values & {"helped", "left"}) != 1:
            mistakes.append(f"{where}: {{token}} needs either {{helped}} or {{left}} beside it.")
    for where, card in deck.cards().items():
        if "bitten" not in used.get(where, ()):
            cures = (key for key, each in card.approaches().items() if each.gain.cure)
            mistakes += (f"{where}.{key}.gain.cure: the card needs {{bitten}}." for key in cures)
    mistakes += (f"{key}: it is empty." for key in empty_texts(deck))


def _values_for(key: str) -> Collection[str]:
    table, *_, field = key.split(".")
    if table in ("scenario", "tags", "parties") or field in ("place", "name", "token"):
        return ()
    # These two are played whatever has happened, so they cannot ask for a memory.
    return ("name",) if table in ("opening", "finale") else VALUES
