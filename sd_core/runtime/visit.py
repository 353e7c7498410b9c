"""A scene as the runtime sets it, with what its own commands need beyond one campaign."""

from collections.abc import Sequence

from msgspec import field

from sd_core.engine.scene import Scene
from sd_core.ports import Message, Press
from sd_core.runtime.bridge.guesses import Guesses
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox import Letter


def address_of(said: Message | Press) -> str:
    return said.room.id if said.room else said.sender.id


class Visit(Scene, kw_only=True):
    store: Store
    guesses: Guesses
    said: Message | Press | None = None
    """None at a deadline."""
    rooms: Sequence[str] = ()
    """The campaign's, once the step has been recorded."""
    letters: list[tuple[str, Letter]] = field(default_factory=list)
    """For addresses that the step's replies do not cover. They go only if it is accepted."""

    @property
    def address(self) -> str:
        return address_of(self.said) if self.said else ""

    @property
    def quote(self) -> str:
        return self.said.ref if isinstance(self.said, Message) else ""
