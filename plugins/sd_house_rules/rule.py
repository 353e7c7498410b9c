"""A house rule, once it has been read. `key` names a part as its mistakes and `simulate` do."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from sd_core.api import (
    AttackBegan,
    Bitten,
    Breached,
    Condition,
    Counter,
    CounterChanged,
    DiaryWritten,
    Died,
    Effect,
    Event,
    FearChecked,
    Gear,
    Joined,
    Number,
    Price,
    Range,
    RiskTaken,
    SessionBegan,
    SessionEnded,
    ShelterSought,
    SurvivorType,
    Ticked,
)

OCCASIONS: dict[str, type[Event]] = {
    "risk": RiskTaken,
    "shelter": ShelterSought,
    "tick": Ticked,
    "attack": AttackBegan,
    "breach": Breached,
    "death": Died,
    "fear": FearChecked,
    "diary": DiaryWritten,
    "begin": SessionBegan,
    "end": SessionEnded,
    "join": Joined,
    "bite": Bitten,
    "counter": CounterChanged,
}


class Consequence(Struct, frozen=True, kw_only=True):
    """What a trigger or an action brings about."""

    key: str
    condition: Condition
    costs: Sequence[Price]
    roll: Range | None
    effects: Sequence[Effect]
    otherwise: Sequence[Effect]
    """If the roll misses."""
    say: str
    values: Mapping[str, Number]
    """Those that `say` shows, as it spells them."""


class Trigger(Struct, frozen=True):
    on: str
    consequence: Consequence


class Action(Struct, frozen=True):
    word: str
    about: str
    others: bool
    """It can be taken on a companion."""
    consequence: Consequence


class DiceModifier(Struct, frozen=True):
    key: str
    condition: Condition
    dice: int
    hits_on: int | None
    overrides: bool
    """Its `hits_on` counts even if the gear's is better."""


class Rule(Struct, frozen=True, kw_only=True):
    name: str
    about: str
    settings: Mapping[str, str]
    requires: Sequence[str]
    counters: Sequence[Counter]
    types: Sequence[SurvivorType]
    gear: Sequence[Gear]
    modifiers: Sequence[DiceModifier]
    actions: Sequence[Action]
    triggers: Sequence[Trigger]
    explode: bool
    texts: Sequence[str]
    """All that a language may translate."""
    table: Any
    """As it was written."""

    @property
    def parts(self) -> list[str]:
        return [
            *(f"types.{each.name}" for each in self.types),
            *(f"gear.{each.word}" for each in self.gear),
            *(each.key for each in self.modifiers),
            *(each.consequence.key for each in self.actions),
            *(each.consequence.key for each in self.triggers),
            *(["dice.explode"] if self.explode else []),
        ]
