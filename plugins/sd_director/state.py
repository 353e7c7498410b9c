"""What the director remembers of a campaign. Survivors and players are given by their id."""

from msgspec import Struct

from sd_core.api import Slot
from sd_director.deck.form import Cost, Gain

SHELTER, HUNT, STAY, HIDE = "shelter", "hunt", "stay", "hide"
"""The keys of the options that are not one of a card's `roll` and `choose`."""


class Option(Struct, kw_only=True, omit_defaults=True):
    """An approach as it was shown. These terms are the ones that apply, whatever the card says."""

    key: str
    """Its key in the card, such as `roll.fast`."""
    actor: int
    chance: str = ""
    """Empty if nothing is rolled."""
    modifiers: tuple[str, ...] = ()
    """The plain words of its risk, such as `alone` and `gun`."""
    spend: int = 0
    """Supplies that are rolled as dice."""
    ward: int = 0
    """The Helpless survivor whom the risk protects."""
    foe: int = 0
    """The Zombie that opposes the risk, or the survivor whom a Zombie hunts."""
    gain: Gain = Gain()
    cost: Cost = Cost()
    stake: str = ""
    own_words: bool = False
    """The player typed a risk of their own, on these terms."""


class OpenScene(Struct, kw_only=True, omit_defaults=True):
    """The scene that the table is looking at."""

    card: str
    spotlight: int
    number: int = 0
    """Choices carry it, so that one from an earlier scene does nothing."""
    cast: dict[str, str] = {}
    """For each value that the card uses, the id of what it stands for."""
    options: list[Option] = []
    taken: Option | None = None
    """Set only within the step that takes it."""


class Story(Struct, omit_defaults=True):
    """How this game has gone."""

    scenario: str = ""
    first_day: int = 1
    scene: OpenScene | None = None
    question: str = ""
    """What is being asked in place of a scene: `scenario` or `end`."""
    seen: list[str] = []
    """The cards and prompts that were drawn."""
    played: int = 0
    """How many scenes."""
    remembered: int = 0
    """How many of them drew on this game."""
    today: int = 0
    """How many of them since the last tick."""
    pressure: int = 0
    waves: int | None = None
    """The scenes that are left of an attack, once the director has taken it up."""
    rest_due: bool = False
    voting: bool = False
    """Shelter was proposed, and the ruleset has not made the search yet."""
    turns: list[int] = []
    """Survivors, the one who had a turn longest ago first."""
    silences: int = 0
    gear: dict[int, list[str]] = {}
    head_start: int = 0
    dice: int = 0
    """For the party's next roll."""
    bitten: dict[int, int] = {}
    """Whom the table saw bitten or maybe bitten, and in which scene. It holds no secret."""
    turned: list[int] = []
    memories: dict[str, list[str]] = {}
    """For `helped` and `left`, the cards of those strangers."""
    recalled: dict[str, int] = {}
    """How often each memory has been used."""
    last_met: dict[str, int] = {}
    """For each stranger's card, the latest scene that they were in."""
    flags: list[str] = []
    finale: bool = False
    tried: list[int] = []
    """Who has had their turn in the finale."""
    covered: bool = False
    """Someone stayed behind in the finale."""


class Ledger(Struct, omit_defaults=True):
    """What `/undo` must not take back."""

    number: int = 0
    """That of the latest scene."""
    thrown: list[str] = []
    """The cards that `/x` threw away."""
    barred: dict[str, list[str]] = {}
    """For each of the table's `/lines`, the tags that it names."""
    halted: int = 0
    """The number of the latest scene that `/x` threw away."""


class Source(Struct, omit_defaults=True):
    """Where a ZM's ideas come from."""

    scenario: str = ""


SOURCE = Slot("ideas", Source, lasting=True)
STORY = Slot("director", Story)
LEDGER = Slot("director.ledger", Ledger, lasting=True)
