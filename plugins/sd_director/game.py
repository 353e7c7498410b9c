"""One step under the director: the campaign, the director's memory of it, and the decks."""

from sd_core.api import MAIN_GROUP, TABLE, Setting, Step, Survivor, Words, named
from sd_director.deck.form import Approach, Cost, Gain, Roll, Scene
from sd_director.deck.listed import ListedCard
from sd_director.deck.shelf import Shelf
from sd_director.state import LEDGER, STORY, OpenScene

_DAY = 86_400
SCENES_A_DAY = Setting[int]("scenes_a_day", 3, "number", 1, 20)
RESCUE_DAY = Setting[int]("rescue_day", 7, "number", 2, 99)
PATIENCE = Setting[int]("patience", 300, "duration", 30, 30 * _DAY, under=(("forum", 2 * _DAY),))
_FEWEST_DAYS = 2


def _plain(name: str, scene: Scene) -> ListedCard:
    return ListedCard("plain", name, scene, frozenset({"name"}), prefix="director.")


PLAIN = {
    "outside": _plain(
        "outside",
        Scene(
            text="",
            roll={"any": Roll(do="", gain=Gain(supplies=2), stake="fear")},
            choose={"pass": Approach(do="", cost=Cost(clock=1))},
        ),
    ),
    "zombie": _plain(
        "zombie",
        Scene(
            text="",
            when="zombie",
            roll={"any": Roll(do="", harm=Cost(clock=1))},
            choose={"pass": Approach(do="")},
        ),
    ),
    "finale": _plain("finale", Scene(text="", roll={"any": Roll(do="")})),
}
"""For when the decks have run out, or a table has barred them. Their words are in wording.toml."""


class Game:
    """The campaign of one step, as the director sees it."""

    def __init__(self, step: Step, shelf: Shelf) -> None:
        self.step, self.shelf = step, shelf
        self.campaign = step.campaign
        self.story, self.ledger = step.slot(STORY), step.slot(LEDGER)

    @property
    def scene(self) -> OpenScene | None:
        """The open scene, unless it was thrown away or its deck has gone."""
        scene = self.story.scene
        if not scene or scene.number == self.ledger.halted or scene.card in self.ledger.thrown:
            return None
        return scene if scene.card.startswith("plain.") or scene.card in self.shelf.cards else None

    @property
    def rescue_day(self) -> int:
        """A game that the director joins late still gets a few days."""
        day, first = self.step.setting(RESCUE_DAY), self.story.first_day
        return day if day > first else first + _FEWEST_DAYS

    def card(self, scene: OpenScene) -> ListedCard:
        return self.shelf.cards.get(scene.card) or PLAIN[scene.card.split(".")[1]]

    def is_on(self, rule: str) -> bool:
        return rule in self.campaign.rules

    def is_cut_off(self, survivor: Survivor) -> bool:
        return survivor.alive and survivor.group != MAIN_GROUP

    def is_infected(self, survivor: Survivor) -> bool:
        """A secret. Only a turning, a private word and the epilogue may depend on it."""
        return "infected" in self.step.traits(survivor)

    def tell(self, words: Words, *, aside: bool = False) -> None:
        self.step.announce(words, to=TABLE, aside=aside)

    def named(self, survivor: int) -> Words:
        return named(self.campaign.survivor(survivor))
