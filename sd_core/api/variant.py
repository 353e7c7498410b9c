"""A variant is a rule that a room turns on by name: a declaration, with hooks for the rest."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from sd_core.api.commands import Command
from sd_core.api.risk import Gear, Modifier
from sd_core.api.settings import Setting
from sd_core.api.words import Words

API_VERSION = 1
"""Rises when something is added. Nothing is ever taken away."""

T = TypeVar("T")


class SurvivorType(Struct, frozen=True):
    """A kind of survivor for `/join`, with its base dice. `about` says what it is good at."""

    name: str
    about: Words
    dice: int = 4
    aliases: tuple[str, ...] = ()


class Slot(Struct, Generic[T], frozen=True):
    """A plugin's own data in each campaign, kept while it is off or uninstalled.

    `shape` is a dataclass or msgspec Struct whose fields all have defaults. Each of the
    `migrations` takes the stored JSON of one version to the next, starting from version 1.
    """

    name: str
    shape: type[T]
    migrations: Sequence[Callable[[Any], Any]] = ()

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Variant(Struct, frozen=True, kw_only=True):
    """A rule that a room turns on by name. `about` is its line in `/rules`."""

    name: str
    about: Words
    api: int = 1
    """The `API_VERSION` that it needs."""
    base: bool = False
    """Exactly one base ruleset is on."""
    default: bool = False
    """The base ruleset of a bot whose admin has named none."""
    brings: Sequence[str] = ()
    """The add-ons that `/new NAME` turns on with it."""
    requires: Sequence[str] = ()
    conflicts: Sequence[str] = ()
    values: Mapping[str, str] = {}
    """What it sets, written as for `/set`."""
    settings: Sequence[Setting[Any]] = ()
    commands: Sequence[Command] = ()
    modifiers: Sequence[Modifier] = ()
    gear: Sequence[Gear] = ()
    types: Sequence[SurvivorType] = ()
    timers: Sequence[str] = ()
    """The names that it gives to `Step.set_timer`. They rest while it is off."""
    wording: Mapping[str, str] = {}
    hooks: Sequence[object] = ()
    """Modules or objects whose hooks are called while it is on."""
    check: Callable[[Sequence["Variant"]], None] | None = None
    """Given all that is installed, at start-up. Raises `Problem` for what the admin must mend."""
