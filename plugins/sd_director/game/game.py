"""One step under the director: the campaign, the director's memory of it, and the decks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Effect,
    Player,
    Setting,
    Step,
    Survivor,
    Words,
    bring_about,
    named,
    phrase,
    story,
)
from sd_director.deck.form import Approach, Deck, Place, Roll, Scene
from sd_director.deck.listed import Compiled, Listed, ListedCard, Rules
from sd_director.deck.shelf import Shelf
from sd_director.game import gear
from sd_director.game.state import LEDGER, PAST, STORY, OpenScene, Past
from sd_director.terms.gains import Supplies
from sd_director.terms.harms import Noise
from sd_director.terms.here import Here

_DAY = 86_400
SCENES_A_DAY = Setting[int]("scenes_a_day", 3, "number", 1, 20)
RESCUE_DAY = Setting[int]("rescue_day", 7, "number", 2, 99)
PATIENCE = Setting[int]("patience", 300, "duration", 30, 30 * _DAY, under=(("forum", 2 * _DAY),))
TOPIC = "director.scene"
"""That of the open scene's choices."""
_FEWEST_DAYS = 2
_NO_STORY = Compiled(Deck())


def _plain(name: str, scene: Scene, parts: Mapping[str, Rules]) -> ListedCard:
    return Listed("plain", name, scene, frozenset({"name"}), parts=parts, prefix="director.")


_PASS = {"pass": Approach(do="")}
PLAIN = {
    "outside": _plain(
        "outside",
        Scene(text="", roll={"any": Roll(do="", stake="fear")}, choose=_PASS),
        {"roll.any": Rules(gain=(Supplies(2),)), "choose.pass": Rules(cost=(Noise(1),))},
    ),
    "zombie": _plain(
        "zombie",
        Scene(text="", when="zombie", roll={"any": Roll(do="")}, choose=_PASS),
        {"roll.any": Rules(harm=(Noise(1),)), "choose.pass": Rules()},
    ),
    "finale": _plain("finale", Scene(text="", roll={"any": Roll(do="")}), {"roll.any": Rules()}),
    "route": _plain("route", Scene(text=""), {}),
}
"""For dawn, and for when the decks have run out or are barred. Their words are in wording.toml."""


class Game:
    """The campaign of one step, as the director sees it."""

    def __init__(self, step: Step, shelf: Shelf) -> None:
        self.step, self.shelf = step, shelf
        self.campaign = step.campaign
        self.story, self.ledger = step.slot(STORY), step.slot(LEDGER)

    @property
    def past(self) -> Past:
        return self.step.slot(PAST)

    @property
    def deck(self) -> Compiled:
        """The story's."""
        name = self.story.scenario
        return self.shelf.decks.get(name, _NO_STORY) if name else _NO_STORY

    @property
    def decks(self) -> list[Compiled]:
        """The story's, and the common ones."""
        return self.shelf.for_story(self.story.scenario)

    @property
    def scene(self) -> OpenScene | None:
        """The open scene, unless it was thrown away or its deck has gone."""
        scene = self.story.scene
        if not scene or scene.number == self.ledger.halted or scene.card in self.ledger.thrown:
            return None
        if any(each not in self.deck.places for each in scene.ways):
            return None
        return scene if scene.card.startswith("plain.") or scene.card in self.shelf.cards else None

    @property
    def rescue_day(self) -> int:
        """A game that the director joins late still gets a few days."""
        day, first = self.step.setting(RESCUE_DAY), self.story.first_day
        return day if day > first else first + _FEWEST_DAYS

    @property
    def progress(self) -> float:
        """From 0 on the story's first day to 1 on its last, however long this game is."""
        first = self.story.first_day
        return max(self.campaign.day - first, 0) / (self.rescue_day - first)

    @property
    def place(self) -> Listed[Place] | None:
        return self.deck.places.get(self.story.route[-1]) if self.story.route else None

    @property
    def act(self) -> int:
        return place.body.act if (place := self.place) else min(int(3 * self.progress) + 1, 3)

    def card(self, scene: OpenScene) -> ListedCard:
        return self.shelf.cards.get(scene.card) or PLAIN[scene.card.split(".")[1]]

    def pile(self, *kinds: str) -> list[ListedCard]:
        return [card for kind in kinds for deck in self.decks for card in deck.piles.get(kind, ())]

    def star(self, scene: OpenScene) -> Survivor:
        """The survivor in its spotlight."""
        return self.campaign.survivor(scene.spotlight)

    def player_of(self, survivor: int) -> Player:
        return self.campaign.owner(self.campaign.survivor(survivor))

    def here(self, *concerned: Survivor, cast: Mapping[str, str] | None = None) -> Here:
        return Here(self.step, concerned, game=self, cast=cast or {})

    def is_on(self, rule: str) -> bool:
        return rule in self.campaign.rules

    def is_cut_off(self, survivor: Survivor) -> bool:
        return survivor.alive and survivor.group != MAIN_GROUP

    def is_infected(self, survivor: Survivor) -> bool:
        """A secret. Only a turning, a private word, bare arms and the end may depend on it."""
        return "infected" in self.step.traits(survivor)

    def carried(self, survivor: Survivor) -> list[str]:
        return gear.carried(self.step, survivor)

    def carry(self, survivor: Survivor, kinds: list[str]) -> None:
        gear.carry(self.step, survivor, kinds)

    def shift_edge(self, survivors: Sequence[Survivor], dice: int) -> None:
        for each in survivors:
            self.story.edge[each.id] = self.story.edge.get(each.id, 0) + dice

    def state_of(self, person: str) -> str:
        first = next(iter(self.deck.source.cast[person].states))
        return self.story.people.get(f"{self.story.scenario}.{person}", first)

    def guests(self) -> Iterator[Words]:
        """The names of those of the cast who travel with the party."""
        for key, person in self.deck.source.cast.items():
            if self.state_of(key) == person.joins:
                yield phrase(f"deck.{self.story.scenario}.cast.{key}.name")

    @contextmanager
    def rolling(self, dice: int = 0) -> Iterator[None]:
        """Within it, a risk is the director's own: it is for the table, with these dice more."""
        was_private = self.step.private
        self.story.rolling, self.step.private = dice, False
        try:
            yield
        finally:
            self.story.rolling, self.step.private = None, was_private

    def bring(self, now: Here, effects: Sequence[Effect], told_as: str) -> None:
        """Applies effects, and tells of them as `gained`, `paid` or `changed`, or not at all."""
        if effects:
            bring_about(now, effects, lambda terms: self.tell_terms(terms, told_as))

    def tell_terms(self, terms: Words, told_as: str) -> None:
        if terms and told_as:
            self.tell(phrase(f"director.result.{told_as}", terms=terms), aside=True)

    def tell(self, words: Words, *, aside: bool = False) -> None:
        self.step.announce(words, to=TABLE, aside=aside)

    def narrate(self, words: Words) -> None:
        self.tell(story(words))

    def named(self, survivor: int) -> Words:
        return named(self.campaign.survivor(survivor))
