"""What the simulated players do so that a rule gets its turn: its actions, gear and timers."""

from collections.abc import Sequence
from random import Random

from sd_core.api import Survivor, Variant
from sd_core.api.model import Person
from sd_core.engine.installed.registry import Registry
from sd_core.simulation.table import BareTable, Button

_ACTS, _NAMES_GEAR = 0.1, 0.25
"""The chance that they do so, each time that they can."""
_SECONDS_A_MOVE = 60


class Trying:
    """It has a generator of its own, so that a rule with nothing to try changes no choice."""

    def __init__(self, registry: Registry, table: BareTable, director: Variant, seed: int) -> None:
        self._table, self._random = table, Random(f"trying {seed}")
        rules, usual = registry.rulebook(table.campaign.rules), registry.rulebook(())
        self._gear = sorted({each.word for each in rules.gear.values()} - usual.gear.keys())
        self._actions = {f"/{c.name}" for v in rules.variants if v.parts for c in v.commands}
        self._director = director
        self.has_meddled = False
        """The game has changed since the latest choices were offered, so one may be refused."""

    def between_moves(self, people: Sequence[Person]) -> None:
        """Time passes only while it matters, which keeps the scripts short."""
        table, before = self._table, len(self._table.script)
        if table.campaign.countdown.due or table.campaign.timers.keys() - self._director.timers:
            table.wait(_SECONDS_A_MOVE)
        if self._actions and self._random.random() < _ACTS:
            offers = [(p, c) for p in people for c in table.panel(p) if c.command in self._actions]
            if offers:
                person, choice = self._random.choice(offers)
                whom = choice.arguments
                name = whom.name if isinstance(whom, Survivor) else table.text(whom)
                table.say(person, f"{choice.command} {name}".strip())
        self.has_meddled = len(table.script) > before

    def rolls_with_gear(self, button: Button, label: str) -> bool:
        """Whether they typed a risk with a rule's gear, in place of taking this choice."""
        if not (self._gear and "%" in label and self._random.random() < _NAMES_GEAR):
            return False
        line = f"/risk {self._random.choice(self._gear)}"
        return bool(self._table.say(button.person, line).accepted)
