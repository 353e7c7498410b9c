"""Finds what is wrong with a story as a whole: its route, its people, and what can never come."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from sd_director.deck.compiling import Flaw, Mistakes
from sd_director.deck.form import ANYWHERE, Card, Crossroads, Deck
from sd_director.deck.listed import NOBODY, Compiled, Listed, Rules
from sd_director.terms.changes import Becomes, Next, Remember
from sd_director.terms.clauses import Remembered, StateIs, earned

_LONGEST_CHAIN = 60
"""No game has so many scenes that a card at the end of a longer one could come."""
_MOST = {"places": 60, "cast": 12, "endings": 30}


def check_story(made: Compiled, mistakes: Mistakes) -> None:
    deck = made.source
    for table, most in _MOST.items():
        mistakes += [Flaw("flaw.most", table, most=most)] * (len(getattr(deck, table)) > most)
    for key, place in deck.places.items():
        for way in place.to:
            mistakes.require_known(way, deck.places, "place", f"places.{key}.to")
    for path, card in deck.cards().items():
        for each in card.at:
            mistakes.require_known(each, deck.places, "place", f"{path}.at")
    for key, person in deck.cast.items():
        if person.joins:
            mistakes.require_known(person.joins, person.states, "state", f"cast.{key}.joins")
    if not deck.scenario:
        alone = (table for table in ("places", "cast", "hopes", "endings") if getattr(deck, table))
        mistakes += (Flaw("flaw.story_only", table) for table in alone)
    # Each of these would repeat an earlier mistake in other words.
    for faults in (_faults_in_route(deck), _never_coming(made), _unasked_people(made)):
        mistakes += () if mistakes else list(faults)


def _faults_in_route(deck: Deck) -> Iterator[Flaw]:
    if not deck.places:
        return
    if not (deck.start and deck.goal):
        yield Flaw("flaw.at", f"{'finale' if deck.start else 'opening'}.at")
        return
    for key, place in deck.places.items():
        if key not in _reached(deck, deck.start) | {deck.start}:
            yield Flaw("flaw.unreached", f"places.{key}")
        if key in _reached(deck, key):
            yield Flaw("flaw.circle", f"places.{key}.to")
        elif key != deck.goal and all(deck.places[way].if_ for way in place.to):
            yield Flaw("flaw.dead_end", f"places.{key}.to")
        if key not in (deck.start, deck.goal) and not place.rumour.strip():
            yield Flaw("flaw.rumour", f"places.{key}.rumour")


def _reached(deck: Deck, start: str) -> set[str]:
    found, ahead = set[str](), list(deck.places[start].to)
    while ahead:
        if (key := ahead.pop()) not in found:
            found.add(key)
            ahead += deck.places[key].to
    return found


def _never_coming(made: Compiled) -> Iterator[Flaw]:
    """Starts from nothing, and adds what each part that can come may bring about."""
    facts: set[str] = set()
    waiting: list[Listed[Any]] = [*made.cards, *made.places.values()]
    for _ in range(_LONGEST_CHAIN):
        if not (ready := {each for each in waiting if _can_come(made, each, facts)}):
            break
        waiting = [each for each in waiting if each not in ready]
        for part in ready:
            facts.update(_brought_by([part.rules, *part.parts.values()]))
    lines = (line for each in (*made.cards, *made.endings) for line in each.also)
    others: list[Listed[Any]] = [*lines, *made.hopes.values(), *made.endings, *made.epilogues]
    for part in (*waiting, *(each for each in others if not _can_come(made, each, facts))):
        yield Flaw("flaw.never", part.path)
    endings = [each for each in made.endings if each.name != NOBODY]
    for number, ending in enumerate(endings):
        asked = ending.rules.condition.clauses
        for earlier in endings[:number]:
            if all(clause in asked for clause in earlier.rules.condition.clauses):
                yield Flaw("flaw.hidden", ending.path, earlier=earlier.path)
    if endings and endings[-1].body.if_:
        yield Flaw("flaw.last_ending", f"{endings[-1].path}.if")


def _can_come(made: Compiled, part: Listed[Any], facts: set[str]) -> bool:
    asked = part.rules.condition.clauses
    memories = [each for each in asked if type(each) is Remembered]
    barred = {flag for each in memories if not each.wanted for flag in each.flags}
    return (
        all((ways - barred) & facts for ways in earned(asked))
        and (part.id not in made.followers or part.id in facts)
        and (not isinstance(part.body, Card) or _has_a_place(made.source, part.body))
    )


def _has_a_place(deck: Deck, card: Card) -> bool:
    act = card.act if isinstance(card, Crossroads) else None
    return not deck.places or any(
        key in (card.at or [key])
        and act in (None, place.act)
        and (not card.where or not {ANYWHERE, *place.kinds}.isdisjoint(card.where))
        for key, place in deck.places.items()
    )


def _brought_by(parts: Iterable[Rules]) -> Iterator[str]:
    for effect in (each for part in parts for each in part.change):
        if isinstance(effect, Remember | Next):
            yield effect.what
        elif isinstance(effect, Becomes):
            yield f"{effect.person}={effect.state}"


def _unasked_people(made: Compiled) -> Iterator[Flaw]:
    """Whoever is named must be in a state that the words were written for. The opening is."""
    parts: list[Listed[Any]] = [*made.cards, *made.endings, *made.epilogues]
    rules = {part.path: part.rules for whole in parts for part in (whole, *whole.also)}
    rules |= {f"{part.path}.{key}": each for part in parts for key, each in part.parts.items()}
    for key, person in made.source.cast.items():
        name = re.compile(rf"(?<!\w){re.escape(person.name)}(?!\w)")
        for path in (path for path, text in made.texts.items() if name.search(text)):
            above = [
                rules[each] for each in accumulate(path.split("."), "{}.{}".format) if each in rules
            ]
            asked = (each for part in above for each in part.condition.clauses)
            is_asked = any(isinstance(e, StateIs) and e.person.endswith(f".{key}") for e in asked)
            if above and not (is_asked or path.startswith("opening.")):
                yield Flaw("flaw.unasked", path, name=person.name, key=key)
