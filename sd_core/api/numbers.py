"""The numbers that rules and decks test and change by name: the game's own, and counters."""

from msgspec import Struct

from sd_core.api.model import MOST_FEAR, MOST_RANKS, Campaign, Survivor
from sd_core.api.words import Words, phrase, term


class Number(Struct, frozen=True):
    """One of the game's own. `survivor` matters only if `each` survivor has one."""

    name: str
    each: bool = False
    least: int = 0
    most: int = MOST_RANKS

    @property
    def label(self) -> Words:
        return phrase(f"numbers.{self.name}")

    def value(self, campaign: Campaign, survivor: Survivor | None = None) -> int:
        """With no sanctuary, the security is 0."""
        return int(getattr(self._holder(campaign, survivor), self.name, 0))

    def put(self, campaign: Campaign, survivor: Survivor | None, value: int) -> None:
        """It stops at the bounds."""
        if holder := self._holder(campaign, survivor):
            setattr(holder, self.name, self._within(value))

    def _holder(self, campaign: Campaign, survivor: Survivor | None) -> object:
        if self.each:
            return survivor
        return campaign.sanctuary if self.name == "security" else campaign

    def _within(self, value: int) -> int:
        return max(self.least, min(value, self.most))


class Counter(Number, frozen=True):
    """A number that a rule or a deck adds, for the party or for `each` survivor."""

    start: int = 0
    owner: str = ""
    """The rule or deck. Another's counter of the same name has a value of its own."""
    spelt: str = ""
    """Its name with its accents, if it has any."""

    @property
    def label(self) -> Words:
        return self.spelt.title() or term("counter", self.name, capital=True)

    def value(self, campaign: Campaign, survivor: Survivor | None = None) -> int:
        # The bounds may have been changed since it was stored.
        return self._within(self._values(campaign, survivor).get(self._key, self.start))

    def put(self, campaign: Campaign, survivor: Survivor | None, value: int) -> None:
        self._values(campaign, survivor)[self._key] = self._within(value)

    @property
    def _key(self) -> str:
        return f"{self.owner}.{self.name}"

    def _values(self, campaign: Campaign, survivor: Survivor | None) -> dict[str, int]:
        return survivor.counters if self.each and survivor else campaign.counters


GAME_NUMBERS = {
    number.name: number
    for number in (
        Number("clock"),
        Number("supplies"),
        Number("security"),
        Number("day", least=1, most=1_000_000),
        Number("fear", each=True, least=1, most=MOST_FEAR),
    )
}
