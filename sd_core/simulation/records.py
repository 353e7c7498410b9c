"""What kind of game to play, and what is noted of one while it is played."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from sd_core.api import Campaign
from sd_core.api.model import StoredSlot
from sd_core.simulation.audit import false_premises


class Plan(Struct, frozen=True):
    """What kind of game to play."""

    rules: tuple[str, ...]
    """All but the rule that directs."""
    player: str
    party: int
    story: str = ""
    """The only one to play."""
    settings: tuple[tuple[str, int | str | None], ...] = ()
    """As `/set` has stored them."""


class Record(Struct, kw_only=True):
    """How one game went. The survivors are those who started it."""

    types: list[str] = []
    rescued: list[bool] = []
    death_days: list[int] = []
    clock: dict[int, int] = {}
    """For each day that was reached, as it began."""
    supplies: dict[int, int] = {}
    scenes: list[str] = []
    story: str = ""
    ending: str = ""
    number: int = 0
    """How many games the room had played before."""
    seen_before: int = 0
    """How many of the `middle` scenes were in one of those."""
    unlocked: int = 0
    came_back: int = 0
    even_odds: list[bool] = []
    """For each scene with several rolls, whether they all had the same chance."""
    decisions_by_all: int = 0
    idle: dict[str, int] = {}
    """For each player, the scenes since they last had something to decide."""
    longest_idle: int = 0
    flaws: list[tuple[str, str]] = []
    """What `audit` has found: the kind, and where."""
    inherited: dict[str, StoredSlot] = {}
    fired: dict[str, dict[str, int]] = {}
    """For each rule, how often each of its parts fired."""
    fault: str = ""
    stalled: bool = False
    script: list[str] = []
    """For `shotgun-diaries play`. Kept if something went wrong, or on request."""

    @property
    def middle(self) -> list[str]:
        """The scenes but for the opening and the finale."""
        return [each for each in self.scenes if each.split(".")[1] not in ("opening", "finale")]

    def note(self, campaign: Campaign, state: Mapping[str, Any], party: int) -> bool:
        """Says whether a new scene has begun."""
        self.clock.setdefault(campaign.day, campaign.clock)
        self.supplies.setdefault(campaign.day, campaign.supplies)
        deaths = sum(survivor <= party for survivor in campaign.deaths)
        self.death_days += [campaign.day] * (deaths - len(self.death_days))
        self.story, self.ending = state.get("story") or "", state.get("ending") or ""
        self.unlocked, self.came_back = state.get("unlocked", 0), state.get("came_back", 0)
        self.flaws += [each for each in false_premises(state) if each not in self.flaws]
        living = {campaign.owner(each).account for each in campaign.living()}
        if is_new := bool((scene := state.get("scene")) and scene not in self.scenes[-1:]):
            self.scenes.append(str(scene))
            self.idle = {account: self.idle.get(account, 0) + 1 for account in living}
        is_for_all = state.get("asking") in ("route", "crossroads")
        self.decisions_by_all += is_for_all and living == set(state["awaited"])
        return is_new

    def note_who_decides(self, accounts: list[str]) -> None:
        self.idle |= dict.fromkeys(accounts, 0)
        self.longest_idle = max([self.longest_idle, *self.idle.values()])
