"""A variant is a rule that a room turns on by name: a declaration, with hooks for the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from sd_core.api.commands import Command
from sd_core.api.files import Chronicle, Document, Translatable
from sd_core.api.numbers import Counter
from sd_core.api.risk import Gear, Modifier
from sd_core.api.settings import Setting
from sd_core.api.words import Words

API_VERSION = 3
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

    `/undo` leaves a `lasting` slot as it is, and changing one is not a step. An `inherited` slot
    is copied into the room's next campaign.
    """

    name: str
    shape: type[T]
    migrations: Sequence[Callable[[Any], Any]] = ()
    lasting: bool = False
    inherited: bool = False

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class OwnForm(Protocol):
    """A kind of TOML that `/rules add` takes. It is a stranger's: a mistake is a `Problem`."""

    kind: str
    last_resort: bool
    """It is asked after the others."""
    most_bytes: int
    """Of all of its kind in one campaign."""

    def split(self, tables: dict[str, Any], file: str) -> Mapping[str, object]:
        """What the text holds, by name; nothing if it is of another kind. `file` has no suffix."""

    def compile(self, name: str, part: Any) -> Any:
        """The slow half of reading a part. It may run in another process, so its result pickles."""

    def read(
        self, name: str, compiled: Any, others: Sequence["Variant"], *, on: bool
    ) -> Sequence["Variant"]:
        """The rule of that name, and any that it replaces in this campaign."""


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
    gives_way: bool = False
    """It is left out, in silence, if any other rule has its name."""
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
    counters: Sequence[Counter] = ()
    explode: bool = False
    """Each 6 rolls another die, in risks, duels and the search for shelter."""
    timers: Sequence[str] = ()
    """The names that it gives to `Step.set_timer`. They do not run out while it is off."""
    wording: Mapping[str, str] = {}
    hooks: Sequence[object] = ()
    """Modules or objects whose hooks are called while it is on."""
    check: Callable[[Sequence["Variant"]], None] | None = None
    """Given all that is installed, at start-up. Raises `Problem` for what the admin must mend."""
    inspect: Callable[[], Iterable[str]] | None = None
    """Slower checks, which only `shotgun-diaries check` makes. It returns a line for each fault."""
    replaces_zm: bool = False
    """While it is on, the campaign has no ZM, and the former ZM is its host."""
    invitation: Words = ""
    """The label of a choice that turns it on. The ZM's `/panel` has it while the rule is off."""
    find_phrase: Callable[[str, str], str | None] | None = None
    """Given a key that is in no `wording` and a language, it returns the template if it has one.
    Its answers may be cached."""
    translatable: Callable[[str], Iterable[Translatable]] | None = None
    """Given a language, the files that `find_phrase` reads for it, for `translate` to check."""
    files: Mapping[str, Callable[[Chronicle], Document]] = {}
    """For each name that it gives to `Step.send_file`, the function that makes the file."""
    sentences: Callable[[], Iterable[Words]] = tuple
    """What it does, for `/rules show`."""
    source: Mapping[str, Any] = {}
    """If it is written as data, the tables of the TOML file that `/rules show` sends."""
    parts: Sequence[str] = ()
    """Those whose firing it notes in `Step.fired`, for `simulate` to count."""
    form: OwnForm | None = None
    """How a table writes more of its like."""
