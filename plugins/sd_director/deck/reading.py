"""Reads a deck's file, and finds its mistakes. Nothing in a deck is ever evaluated."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sd_core.api import HELPLESS, Mistake, Problem, read_section, read_toml, read_translation
from sd_director.deck.compiling import EnoughMistakes, Flaw, Mistakes, compile_deck
from sd_director.deck.form import (
    ANY,
    TYPES,
    Card,
    Crossroads,
    Deck,
    Finale,
    Question,
    Scene,
    Stranger,
)
from sd_director.deck.listed import Compiled
from sd_director.deck.story_checks import check_story
from sd_director.deck.texts import VALUES, empty_texts, flatten, has_stray_brace, values_in

MOST_WORDS = 60
LONGEST_LABEL = 48
MOST_IN_A_PARTY = 3
_MOST_CHOICES = 3

_KEY = re.compile(r"[a-z0-9_-]+")
_TABLES = (
    "scenes", "complications", "strangers", "crossroads", "questions", "places", "cast", "hopes",
    "endings", "epilogues", "parties",
)  # fmt: skip


def name_of(path: Path) -> str:
    """A deck's name is one word with no dot, since keys and commands hold it."""
    return "-".join(path.stem.lower().replace(".", " ").split())


def read_deck(path: Path, shared_tags: Collection[str] = ()) -> tuple[Compiled, list[str]]:
    """The deck and its mistakes. A deck with a mistake is not fit to play."""
    try:
        deck, mistakes = read_tables(name_of(path), read_toml(path), shared_tags)
    except Problem as problem:
        return Compiled(Deck()), [str(problem)]
    return deck, [f"{path}: {mistake}" for mistake in mistakes]


def read_tables(
    name: str,
    tables: dict[str, Any],
    shared_tags: Collection[str],
    most_mistakes: int | None = None,
) -> tuple[Compiled, list[Mistake]]:
    made, mistakes = Compiled(Deck()), Mistakes(most_mistakes)
    with suppress(EnoughMistakes), mistakes.noted():
        if not tables:
            raise Flaw("flaw.empty_file")
        deck = _shape(tables, mistakes)
        _check(deck, {*shared_tags, *deck.tags}, mistakes)
        made = compile_deck(name, deck, mistakes)
        _check_texts(made, mistakes)
        check_story(made, mistakes)
    return made, mistakes


def check_translation(deck: Compiled, path: Path) -> list[str]:
    """What a translation lacks or gets wrong."""
    try:
        written = dict(flatten(read_toml(path)))
    except Problem as problem:
        return [str(problem)]
    missing = [f"{path}: {key}: missing." for key in deck.texts if key not in written]
    return missing + read_translation(path, deck.texts)[1]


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
    ends = {"scenario": deck.scenario, "opening": deck.opening, "finale": deck.finale}
    if any(ends.values()):
        mistakes += (Flaw("flaw.scenario_needs", key) for key in ends if not ends[key])
    for name in (*_TABLES, "prompts", "tags", "counters"):
        _check_keys(getattr(deck, name), name, mistakes)
    for name in ("questions", "cast", "counters"):
        unfit = (key for key in getattr(deck, name) if not key.isalnum() or key in VALUES)
        mistakes += (Flaw("flaw.one_word", f"{name}.{key}") for key in unfit)
    for where, card in deck.cards().items():
        mistakes += (flaw.inside(where) for flaw in _faults_in(card, deck))
        for table in ("choose", "also", "results", "answers"):
            _check_keys(getattr(card, table, ()), f"{where}.{table}", mistakes)
        for kind in card.roll:
            mistakes.require_known(kind, (*TYPES, ANY, *deck.types), "type", f"{where}.roll")
    _check_tags(deck, tags, mistakes)
    _check_types(deck, mistakes)


def _check_keys(keys: Collection[str], where: str, mistakes: Mistakes) -> None:
    mistakes += (Flaw("flaw.key", f'{where}."{key}"') for key in keys if not _KEY.fullmatch(key))


def _faults_in(card: Card, deck: Deck) -> Iterator[Flaw]:
    if (words := len(card.text.split())) > MOST_WORDS:
        yield Flaw("flaw.words", "text", words=words, most=MOST_WORDS)
    labels = {f"{key}.do": each.do for key, each in card.approaches().items()}
    labels |= {f"answers.{key}": text for key, text in getattr(card, "answers", {}).items()}
    for key, label in labels.items():
        if len(label.strip()) > LONGEST_LABEL:
            yield Flaw("flaw.label", key, most=LONGEST_LABEL)
    if sum(not each.if_ for each in card.choose.values()) > _MOST_CHOICES:
        yield Flaw("flaw.three", "choose")
    if isinstance(card, Question):
        if card.approaches() or not 0 < len(card.answers) <= _MOST_CHOICES:
            yield Flaw("flaw.answers", "answers")
    elif isinstance(card, Crossroads):
        yield from _faults_in_crossroads(card, deck)
    else:
        yield from _faults_in_approaches(card)


def _faults_in_crossroads(card: Crossroads, deck: Deck) -> Iterator[Flaw]:
    if card.roll:
        yield Flaw("flaw.no_roll", "roll")
    if not (card.act or (deck.goal and card.at == [deck.goal])):
        yield Flaw("flaw.act", "act")
    if bool(card.choose) if card.pick else len(card.choose) < 2:
        yield Flaw("flaw.choices", "choose")
    if card.pick and "other" not in values_in(card.pick):
        yield Flaw("flaw.pick", "pick", value="{other}")
    if any(each.if_ for each in card.choose.values()):
        yield Flaw("flaw.same_choices", "choose")
    if not card.results or [*card.results.values()][-1].if_:
        yield Flaw("flaw.last_result", "results")
    for key, result in card.results.items():
        if result.on and result.on not in card.choose:
            yield Flaw("flaw.no_choice", f"results.{key}.on", choice=result.on)


def _faults_in_approaches(card: Card) -> Iterator[Flaw]:
    if isinstance(card, Finale):
        if ANY not in card.roll:
            yield Flaw("flaw.finale_roll", "roll.any")
    elif all(each.if_ for each in card.choose.values()):
        yield Flaw("flaw.plain_approach", "choose")
    elif len(card.choose) + (ANY in card.roll) < 2:
        yield Flaw("flaw.any_roll", "roll.any")
    if isinstance(card, Stranger) and not any(e.helps for e in card.approaches().values()):
        yield Flaw("flaw.helps", "roll")
    yield from _faults_in_rolls(card)


def _faults_in_rolls(card: Card) -> Iterator[Flaw]:
    is_a_zombies = isinstance(card, Scene) and card.when == "zombie"
    for key, roll in card.roll.items():
        if is_a_zombies and roll.stake:
            yield Flaw("flaw.zombie_stake", f"roll.{key}.stake")
        if not is_a_zombies and roll.harm:
            yield Flaw("flaw.harm", f"roll.{key}.harm")
        if isinstance(card, Finale):
            if roll.stake or roll.gain or roll.cost:
                yield Flaw("flaw.for_life", f"roll.{key}")
        elif not (is_a_zombies or roll.stake):
            yield Flaw("flaw.stake", f"roll.{key}.stake")


def _check_tags(deck: Deck, known: Collection[str], mistakes: Mistakes) -> None:
    tagged = {where: card.tags for where, card in deck.cards().items()}
    tagged |= {f"places.{key}": each.tags for key, each in deck.places.items()}
    tagged |= {f"epilogues.{key}": each.tags for key, each in deck.epilogues.items()}
    tagged |= {"scenario": deck.scenario.tags} if deck.scenario else {}
    for where, tags in tagged.items():
        for tag in tags:
            mistakes.require_known(tag, known, "tag", f"{where}.tags")


def _check_types(deck: Deck, mistakes: Mistakes) -> None:
    types = (*TYPES, HELPLESS, *deck.types)
    for key, epilogue in deck.epilogues.items():
        mistakes.require_known(epilogue.type or HELPLESS, types, "type", f"epilogues.{key}.type")
    for key, party in deck.parties.items():
        if not 0 < len(party.members) <= MOST_IN_A_PARTY:
            mistakes.append(Flaw("flaw.members", f"parties.{key}.members", most=MOST_IN_A_PARTY))
        for name, kind in party.members.items():
            mistakes.require_known(kind, types, "type", f"parties.{key}.members.{name}")


def _check_texts(made: Compiled, mistakes: Mistakes) -> None:
    deck = made.source
    for key, text in made.texts.items():
        if has_stray_brace(text):
            mistakes.append(Flaw("flaw.brace", key, value="{name}"))
        for value in values_in(text):
            mistakes.require_known(value, _values_for(key, deck), "value", key)
    parts = (*made.cards, *made.endings, *made.epilogues, *made.prompts)
    for part in (each for whole in parts for each in (whole, *whole.also)):
        if "token" in part.values and len(part.values & {"helped", "left"}) != 1:
            mistakes.append(
                Flaw("flaw.token", part.path, token="{token}", helped="{helped}", left="{left}")
            )
    for card in made.cards:
        if "bitten" not in card.values and card.kind != "crossroads":
            cures = (key for key, each in card.body.approaches().items() if each.gain.get("cure"))
            mistakes += (
                Flaw("flaw.cure", f"{card.path}.{k}.gain.cure", value="{bitten}") for k in cures
            )
    mistakes += (Flaw("flaw.empty", key) for key in empty_texts(deck))


def _values_for(key: str, deck: Deck) -> Collection[str]:
    table, *middle, field = key.split(".")
    if table in ("scenario", "tags", "parties", "places", "cast", "counters", "hopes"):
        return ()
    if field in ("place", "name", "token", "title") or middle[1:2] == ["answers"]:
        return ()
    if table in ("opening", "finale") and "also" not in middle:
        # These are played whatever has happened, so they cannot ask for a memory.
        return ("name", "other") if field == "fled" else ("name",)
    if table == "endings":
        return {*VALUES, *deck.questions} - {"other"} if "also" in middle else ()
    if table == "crossroads":
        picked = deck.crossroads[middle[0]].pick and (field == "pick" or "results" in middle)
        return VALUES - {"" if field == "deed" else "name", "" if picked else "other"}
    if field == "echo":
        return ("name", middle[0])
    return {*VALUES, *deck.questions}
