"""The hooks. A hook may leave out the arguments that it does not need.

`variants` belongs in the entry point's module, and the others in a `Variant`'s `hooks`. Those are
called for the latest add-on first, then for the base ruleset, and last for the shared rules.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pluggy

from sd_core.api.commands import Call
from sd_core.api.events import Event, RiskTaken
from sd_core.api.files import Chronicle, Section
from sd_core.api.model import Player, Survivor
from sd_core.api.numbers import Counter
from sd_core.api.risk import Pool, Risk
from sd_core.api.step import Step
from sd_core.api.telling import Choice
from sd_core.api.variant import Variant
from sd_core.api.words import Words
from sd_core.text.spans import Text

hookspec = pluggy.HookspecMarker("shotgun_diaries")
hookimpl = pluggy.HookimplMarker("shotgun_diaries")
"""Marks a function or a method as the hook of its name."""


@hookspec(firstresult=True)
def variants(config: Mapping[str, Any], folder: Path) -> Iterable[Variant] | None:
    """Declares rules, given the entry point's section of the configuration, and its folder."""


@hookspec(firstresult=True)
def parse(text: Text) -> Call | None:
    """Reads a message as a command."""


@hookspec(firstresult=True)
def take_over(step: Step, command: str, text: str) -> bool | None:
    """Runs a command in its owner's place, once it is authorised. Returns True if it did."""


@hookspec(firstresult=True)
def make_pool(step: Step, risk: Risk) -> Pool | None:
    """The whole pool for a risk, in place of the usual one. Odds use it too: change nothing."""


@hookspec
def modify_pool(step: Step, risk: Risk, pool: Pool) -> None:
    """Adjusts a living survivor's pool, or refuses. Odds use it too: change only the pool."""


@hookspec
def before_risk(step: Step, risk: Risk) -> None:
    """This risk is about to be rolled. A rule that finds its words unclear raises `Ask`."""


@hookspec
def retake(step: Step, taken: RiskTaken, modifiers: str) -> None:
    """`/amend` has turned the campaign back to before this risk. The shared rules read it anew."""


@hookspec
def react(step: Step, event: Event) -> None:
    """Follows an event up. Reactions to reactions stop five deep."""


@hookspec
def offers(step: Step, event: Event) -> Iterable[Choice] | None:
    """The choices that an event calls for. It is not asked about one that is only kept."""


@hookspec(firstresult=True)
def decide(step: Step, event: Event, choices: Sequence[Choice]) -> bool | None:
    """These choices would be put to the ZM. A rule that decides in their place returns True."""


@hookspec
def after(step: Step) -> None:
    """An accepted command, talk or deadline has run, and every rule has reacted to it."""


@hookspec(firstresult=True)
def talk(step: Step, text: Text) -> bool | None:
    """Someone said something in a room that is not a command. True keeps it from later rules."""


@hookspec
def edited(step: Step, text: Text | None) -> None:
    """The message behind `step.entries_from(step.source)` was changed, or with None deleted."""


@hookspec
def deadline(step: Step, timer: str) -> None:
    """A timer has run out."""


@hookspec
def threats(step: Step) -> Words | None:
    """What makes the sanctuary unsafe, as a line for `/status`. Those inside must then roll."""


@hookspec
def clear_threats(step: Step) -> None:
    """The ZM has sent `/clear`."""


@hookspec
def awaited(step: Step) -> Iterable[Player] | None:
    """The players that this rule is waiting for."""


@hookspec
def line_choices(step: Step) -> Iterable[Choice] | None:
    """Subjects that `/lines` offers to keep out of the game."""


@hookspec
def panel(step: Step) -> Iterable[Choice] | None:
    """What the sender can do now, for `/panel`."""


@hookspec
def counters(step: Step) -> Iterable[Counter] | None:
    """The counters that the table sees, and that the ZM can set with `/fix`."""


@hookspec
def sheet_notes(step: Step, survivor: Survivor) -> Words | None:
    """More for a survivor's `/sheet`. Mind `step.private` before showing a secret."""


@hookspec
def status_lines(step: Step) -> Words | None:
    """More for `/status` and the pinned board."""


@hookspec(firstresult=True)
def footer(step: Step) -> Words | None:
    """The last lines of what a step says in a room."""


@hookspec
def book_section(chronicle: Chronicle) -> Section | None:
    """A section for the book. Everyone reads it, and the campaign's slots may hold secrets."""


@hookspec
def traits(step: Step, survivor: Survivor) -> Iterable[str] | None:
    """Words for what this rule knows of a survivor, secrets too, for other rules to act on."""


@hookspec
def survivor_state(step: Step, survivor: Survivor) -> Mapping[str, Any] | None:
    """More fields for a survivor in `play --json`, as the ZM would see them."""


@hookspec
def campaign_state(step: Step) -> Mapping[str, Any] | None:
    """More fields for the `state` of `play --json`."""
