"""What the director remembers. Survivors are given by their id, and players by their account.

Someone who is forgotten is taken out of every table that has their account as a key.
"""

from typing import Any

from msgspec import Struct

from sd_core.api import Slot


class OpenScene(Struct, kw_only=True, omit_defaults=True):
    """The scene, question or vote that the table is looking at."""

    card: str
    spotlight: int
    number: int = 0
    """Choices carry it, so that one from an earlier scene does nothing."""
    cast: dict[str, str] = {}
    """For each value that the card uses, the id of what it stands for."""
    also: list[str] = []
    """The lines that are added to its text."""
    echo: str = ""
    """The question whose answer comes back in it."""
    ways: list[str] = []
    """At dawn, the places between which the party picks."""
    shown: int = 0
    """A checksum of the terms that the table saw. Nothing is taken on any others."""
    kept: bool = False
    """Its text is in the book."""
    searched: bool = False
    """Shelter has been sought in it."""

    @property
    def asks(self) -> str:
        """`route`, `crossroads` or `questions`. It is empty for a scene with approaches."""
        table = self.card.split(".")[1]
        return table if table in ("route", "crossroads", "questions") else ""

    @property
    def is_for_all(self) -> bool:
        return self.asks in ("route", "crossroads")


class Answer(Struct, omit_defaults=True):
    survivor: int
    scene: int
    key: str = ""
    """That of the card's answer, or else `words` are the player's own."""
    words: str = ""
    came_back: bool = False


class Deed(Struct, omit_defaults=True):
    """What a survivor's epilogue will cite."""

    card: str
    key: str
    weight: int
    place: str = ""
    cast: dict[str, str] = {}


class Story(Struct, omit_defaults=True):
    """How this game has gone."""

    scenario: str = ""
    first_day: int = 1
    scene: OpenScene | None = None
    question: str = ""
    """What is being asked in place of a scene: `scenario` or `end`."""
    route: list[str] = []
    arrived: bool = False
    """The party has had no scene at this place yet."""
    crossed: list[int] = []
    """The acts that have had their crossroads."""
    next: str = ""
    seen: list[str] = []
    """The cards and prompts that were drawn."""
    played: int = 0
    """How many scenes."""
    unlocked: int = 0
    """How many of them an earlier choice brought about."""
    today: int = 0
    """How many of them since the last tick."""
    lull: bool = False
    """There is a moment for a question."""
    pressure: int = 0
    waves: int | None = None
    """The scenes that are left of an attack, once the director has taken it up."""
    rest_due: bool = False
    voting: bool = False
    """Shelter was proposed, and the ruleset has not made the search yet."""
    turns: list[int] = []
    """Survivors, the one who had a turn longest ago first."""
    silences: int = 0
    teller: int = 0
    """The survivor whose success has not been told yet."""
    rolling: int | None = None
    """An approach's own dice. Set only while its odds are worked out, or it is taken."""
    gear: dict[int, list[str]] = {}
    head_start: int = 0
    dice: int = 0
    """For the party's next roll."""
    edge: dict[int, int] = {}
    """Each survivor's own dice in the finale."""
    bitten: dict[int, int] = {}
    """Whom the table saw bitten or maybe bitten, and in which scene. It holds no secret."""
    turned: list[int] = []
    people: dict[str, str] = {}
    """The state of each of the cast who has left their first."""
    strangers: dict[str, str] = {}
    """For each stranger's card, `helped`, `left` or `gone`."""
    known_to: dict[str, int] = {}
    """For a stranger or a dead survivor, the highest id among the survivors who knew them."""
    recalled: dict[str, int] = {}
    """How often each memory has been used."""
    last_met: dict[str, int] = {}
    """For each stranger's card and each of the cast, the latest scene that changed them."""
    flags: dict[str, list[int]] = {}
    """What is remembered, and of whom."""
    answers: dict[str, Answer] = {}
    deeds: dict[int, Deed] = {}
    hopes: dict[str, str] = {}
    finale: bool = False
    tried: list[int] = []
    """Who has had their turn in the finale."""
    covered: bool = False
    """Someone stayed behind in the finale."""
    lent: bool = False
    """The last in line has given a die to another's roll."""
    ending: str = ""


def _give_everyone_one_state(story: dict[str, Any]) -> dict[str, Any]:
    """Release 2 kept lists of strangers, and did not note who had done what."""
    recalled = story.get("recalled", {})
    story["strangers"] = {
        card: "gone" if recalled.get(f"{state} {card}") else state
        for state, cards in story.pop("memories", {}).items()
        for card in cards
    }
    story["flags"] = {flag: [] for flag in story.get("flags", ())}
    return story


class Ledger(Struct, omit_defaults=True):
    """What `/undo` must not take back, nor show as a step."""

    number: int = 0
    """That of the latest scene."""
    thrown: list[str] = []
    """The cards that `/x` threw away."""
    barred: dict[str, list[str]] = {}
    """For each of the table's `/lines`, the tags that it names."""
    halted: int = 0
    """The number of the latest scene that `/x` threw away."""
    ballots: dict[str, str] = {}
    """What each player has chosen in the open vote."""
    offers: dict[int, str] = {}
    """What each companion has offered to do in the open scene, as it follows `/take SCENE`."""


class Past(Struct, omit_defaults=True):
    """The earlier games of this room or this player."""

    seen: dict[str, int] = {}
    """How often each card and place has come."""
    endings: list[str] = []
    traces: dict[str, dict[str, str]] = {}
    """For each player of the last game, the name that each of the `TRACES` stands for."""


class Source(Struct, omit_defaults=True):
    """Where a ZM's ideas come from."""

    scenario: str = ""


STORY = Slot("director", Story, migrations=[_give_everyone_one_state])
LEDGER = Slot("director.ledger", Ledger, lasting=True)
PAST = Slot("director.past", Past, lasting=True, inherited=True)
SOURCE = Slot("ideas", Source, lasting=True)
