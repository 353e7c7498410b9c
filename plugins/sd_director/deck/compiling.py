"""Reads a deck's conditions and effects, with the reader that house rules use."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta, structs

from sd_core.api import (
    Clause,
    Condition,
    Counter,
    Effect,
    Form,
    Mistake,
    Words,
    load_wording,
    phrase,
    read_section,
    require_known,
)
from sd_director.deck.form import (
    Approach,
    Card,
    Crossroads,
    Deck,
    GearKind,
    Line,
    Roll,
    Stranger,
    Table,
    Terms,
)
from sd_director.deck.listed import PREFIX, Compiled, Effects, Listed, ListedCard, Rules
from sd_director.deck.texts import texts_of, values_in
from sd_director.terms import changes, clauses, gains, harms
from sd_director.terms.effects import Term, merged

LARGEST_AMOUNT = 9
STAYED = "stayed"
"""Remembered of whoever stays behind in the finale."""
_AT_THE_END = ("rescued", "lost", "infected")

B = TypeVar("B")


class Flaw(Mistake):
    """A mistake that only a deck can have."""

    wording = load_wording(str(Path(__file__).parent))

    def inside(self, table: str) -> "Flaw":
        return Flaw(self.key, f"{table}.{self.where}", **self.values)


class EnoughMistakes(Exception):
    """Ends the search for more."""


class Mistakes(list[Mistake]):
    """What is wrong with a file."""

    def __init__(self, most: int | None = None) -> None:
        self._most = most

    @contextmanager
    def noted(self) -> Iterator[None]:
        if self._most and len(self) >= self._most:
            raise EnoughMistakes
        try:
            yield
        except Mistake as mistake:
            self.append(mistake)

    def require_known(self, word: str, known: Collection[str], what: str, where: str) -> None:
        with self.noted():
            require_known(word, sorted(known), what, where)


class _Titled(Counter, frozen=True):
    @property
    def label(self) -> Words:
        return phrase(f"{PREFIX}{self.owner}.counters.{self.name}.title")


def compile_deck(name: str, deck: Deck, mistakes: Mistakes) -> Compiled:
    return _Compiler(name, deck, mistakes).compile()


class _Compiler:
    def __init__(self, name: str, deck: Deck, mistakes: Mistakes) -> None:
        self.name, self.deck, self.mistakes = name, deck, mistakes
        self.made, self.form = Compiled(deck, texts_of(deck)), Form(name)
        self.flags = {word for each in _all_terms(deck) for word in each.remembered}
        self.flags |= {STAYED} if deck.finale else set()
        self.values: dict[str, set[str]] = {}
        for key, text in self.made.texts.items():
            self.values.setdefault(_owner_of(key), set()).update(values_in(text))

    def compile(self) -> Compiled:
        deck, made = self.deck, self.made
        self._declare()
        made.cards = [self._card(path, card) for path, card in deck.cards().items()]
        for key, place in deck.places.items():
            made.places[key] = self._list(
                f"places.{key}", place, self._terms(place, f"places.{key}")
            )
        for card in (each for each in made.cards if each.id not in made.followers):
            made.piles.setdefault(card.kind, []).append(card)
        for word in _AT_THE_END:
            self.form.clauses[word] = partial(_count, word)
        made.hopes = {key: self._line(f"hopes.{key}", each) for key, each in deck.hopes.items()}
        made.endings = [self._line(f"endings.{k}", v) for k, v in deck.endings.items()]
        made.epilogues = [self._line(f"epilogues.{k}", v) for k, v in deck.epilogues.items()]
        made.prompts = [self._list(f"prompts.{k}", v) for k, v in deck.prompts.items()]
        made.parties = [self._list(f"parties.{k}", v) for k, v in deck.parties.items()]
        return made

    def _declare(self) -> None:
        form, deck = self.form, self.deck
        form.clauses |= {
            "after": lambda value, where: clauses.Remembered(self._flags(value, where), True),
            "unless": lambda value, where: clauses.Remembered(self._flags(value, where), False),
            "did": lambda value, where: clauses.Did(self._flags(value, where), True),
            "never": lambda value, where: clauses.Did(self._flags(value, where), False),
            "visited": lambda v, where: clauses.Visited(_words(v, deck.places, "place", where)),
            "act": partial(_count, "act"),
        }
        form.effects |= {
            "do": lambda value, where: form.do(read_section(value, str, where), where)[0],
            "stranger": lambda value, where: changes.StrangerIs(
                _word(value, ("helped", "left", "gone"), "state", where)
            ),
        }
        for key, person in deck.cast.items():
            if key in (*form.numbers, *form.clauses, *form.effects, *_AT_THE_END):
                self.mistakes.append(Flaw("flaw.cast_key", f"cast.{key}", key=key))
            elif len(person.states) < 2:
                self.mistakes.append(Flaw("flaw.states", f"cast.{key}.states"))
            else:
                form.clauses[key] = partial(self._state_is, key)
                form.effects[key] = partial(self._becomes, key)
        for key, table in deck.counters.items():
            with self.mistakes.noted():
                if not read_section(table.get("title", ""), str, f"counters.{key}.title"):
                    raise Flaw("flaw.title", f"counters.{key}.title")
                numbers = {each: value for each, value in table.items() if each != "title"}
                [read] = form.counters({key: numbers}, "counters")
                counter = form.numbers[read.name] = _Titled(**structs.asdict(read))
                self.made.counters.append(counter)

    def _list(self, path: str, body: B, rules: Rules | None = None) -> Listed[B]:
        also = getattr(body, "also", {}).items()
        return Listed(
            self.name,
            path,
            body,
            frozenset(self.values.get(path, ())),
            rules or Rules(),
            also=tuple(self._line(f"{path}.also.{key}", line) for key, line in also),
        )

    def _line(self, path: str, line: B) -> Listed[B]:
        assert isinstance(line, Line)
        return self._list(path, line, Rules(self._condition(line.if_, path)))

    def _card(self, path: str, card: Card) -> ListedCard:
        condition, otherwise = (
            self._condition(card.if_, path),
            self._change(card.otherwise, f"{path}.otherwise"),
        )
        if card.needs:
            with self.mistakes.noted():
                needed = clauses.Remembered(self._flags(card.needs, f"{path}.needs"), True)
                condition = Condition((*condition.clauses, needed))
        parts = {key: self._terms(each, f"{path}.{key}") for key, each in card.approaches().items()}
        if isinstance(card, Stranger):
            otherwise = (changes.StrangerIs("left"), *otherwise)
        if isinstance(card, Crossroads):
            parts |= self._results(path, card)
        if card is self.deck.finale:
            stay = self._terms(self.deck.finale.stay, "finale.stay")
            stayed = changes.Remember(f"{self.name}.{STAYED}")
            parts["stay"] = structs.replace(stay, change=(*stay.change, stayed))
        listed = self._list(path, card, Rules(condition, change=otherwise))
        return structs.replace(listed, parts=parts)

    def _results(self, path: str, card: Crossroads) -> dict[str, Rules]:
        """Their `if` may count who took each choice."""
        usual = dict(self.form.clauses)
        for key in card.choose:
            if key in (*usual, *self.form.numbers):
                self.mistakes.append(Flaw("flaw.choice_key", f"{path}.choose.{key}"))
            self.form.clauses[key] = partial(self._chose, path, key)
        results = {
            f"results.{key}": self._terms(result, f"{path}.results.{key}")
            for key, result in card.results.items()
        }
        self.form.clauses = usual
        return results

    def _terms(self, terms: Terms, where: str) -> Rules:
        change = list(self._change(terms.change, f"{where}.change"))
        if isinstance(terms, Approach) and terms.helps:
            change.append(changes.StrangerIs("helped"))
        change += (changes.Remember(f"{self.name}.{word}") for word in terms.remembered)
        if terms.next:
            self.mistakes.require_known(terms.next, self.deck.scenes, "scene", f"{where}.next")
            self.made.followers.add(follower := f"{self.name}.scenes.{terms.next}")
            change.append(changes.Next(follower))
        return Rules(
            self._condition(terms.if_, where),
            self._amounts(terms.gain, gains.GAINS, f"{where}.gain"),
            self._amounts(terms.cost, harms.HARMS, f"{where}.cost"),
            tuple(change),
            self._amounts(
                terms.harm if isinstance(terms, Roll) else {}, harms.HARMS, f"{where}.harm"
            ),
        )

    def _condition(self, table: Table, where: str) -> Condition:
        with self.mistakes.noted():
            return self.form.condition(table, f"{where}.if") if table else Condition()
        return Condition()

    def _change(self, table: Table, where: str) -> Effects:
        with self.mistakes.noted():
            return tuple(self.form.then(table, where)) if table else ()
        return ()

    def _amounts(self, table: Table, kinds: Mapping[str, type[Term]], where: str) -> Effects:
        """A cost may be one of the deck's counters too."""
        counters = [each.name for each in self.made.counters] if kinds is harms.HARMS else []
        effects: list[Effect] = []
        for key, value in table.items():
            with self.mistakes.noted():
                require_known(key, [*kinds, *counters], "key", where)
                if key in kinds:
                    effects.append(_term(kinds[key], value, f"{where}.{key}"))
                else:
                    effects += self.form.costs({key: value}, where)
        return merged(effects)

    def _flags(self, value: object, where: str) -> tuple[str, ...]:
        return tuple(f"{self.name}.{each}" for each in _words(value, self.flags, "memory", where))

    def _state_is(self, key: str, value: object, where: str) -> Clause:
        states = self.deck.cast[key].states
        wanted = _words(value, states, "state", where)
        return clauses.StateIs(f"{self.name}.{key}", wanted, next(iter(states)))

    def _becomes(self, key: str, value: object, where: str) -> Effect:
        states = self.deck.cast[key].states
        state = _word(value, states, "state", where)
        words = phrase(f"{PREFIX}{self.name}.cast.{key}.states.{state}") if states[state] else ""
        return changes.Becomes(f"{self.name}.{key}", state, next(iter(states)), words)

    def _chose(self, path: str, key: str, value: object, where: str) -> Clause:
        label = phrase(f"{PREFIX}{self.name}.{path}.choose.{key}.do")
        return clauses.Chose(f"choose.{key}", _word(value, clauses.SHARES, "word", where), label)


def _term(kind: type[Term], value: object, where: str) -> Term:
    if kind is gains.Gear:
        return gains.Gear(kind=read_section(value, GearKind, where))  # type: ignore[arg-type]
    if not kind.counts:
        return kind(int(read_section(value, bool, where)))
    count: int = read_section(value, Annotated[int, Meta(ge=0)], where)  # type: ignore[arg-type]
    if count > LARGEST_AMOUNT:
        raise Flaw("flaw.most", where, most=LARGEST_AMOUNT)
    return kind(count)


def _count(word: str, value: object, where: str) -> Clause:
    return clauses.CountIs(word, Form.range(value, where))


def _word(value: object, known: Collection[str], what: str, where: str) -> str:
    require_known(word := read_section(value, str, where), sorted(known), what, where)
    return word


def _words(value: object, known: Collection[str], what: str, where: str) -> tuple[str, ...]:
    """One, or a list of them."""
    words = value if isinstance(value, list) and value else [value]
    return tuple(_word(each, known, what, where) for each in words)


def _all_terms(deck: Deck) -> Iterator[Terms]:
    yield from deck.places.values()
    yield from [deck.finale.stay] if deck.finale else ()
    for card in deck.cards().values():
        yield from card.approaches().values()
        yield from card.results.values() if isinstance(card, Crossroads) else ()


def _owner_of(key: str) -> str:
    """The part that needs a text's values. A card can come without those of its optional lines."""
    path = key.split(".")
    depth = 1 if path[0] in ("opening", "finale") else 2
    if path[depth : depth + 1] == ["also"]:
        return ".".join(path[: depth + 2])
    return key if path[depth:] in (["fled"], ["echo"]) else ".".join(path[:depth])
