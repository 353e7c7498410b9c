"""Messages that came before their key. They are kept, still encrypted, also over a restart."""

import math
import time
from collections.abc import Iterator

import msgspec

from sd_core.ports import Desk
from sd_matrix.client.events import Event

TIMEOUT = 30.0
MOST_KEPT = 100
_KEY = "late"


class Held(msgspec.Struct):
    room: str
    event: Event


class LateKeys:
    def __init__(self, desk: Desk) -> None:
        self._stored = desk.recall(_KEY) or "[]"
        self._held: dict[str, tuple[Held, float]] = {}
        self._given_up: set[str] = set()
        for held in msgspec.json.decode(self._stored, type=list[Held]):
            self.hold(held)

    def __iter__(self) -> Iterator[Held]:
        return iter([held for held, _ in self._held.values()])

    def hold(self, held: Held) -> None:
        self._held.setdefault(held.event.event_id, (held, time.monotonic() + TIMEOUT))

    def release(self, event_id: str) -> None:
        self._held.pop(event_id, None)

    def seconds_left(self) -> float:
        """Until patience with the oldest runs out."""
        deadline = min((deadline for _, deadline in self._held.values()), default=math.inf)
        return max(deadline - time.monotonic(), 0)

    def give_up(self) -> Iterator[Held]:
        """Drops what has waited too long, and yields one message for each key that never came."""
        while len(self._held) > MOST_KEPT or not self.seconds_left():
            held, _ = self._held.pop(next(iter(self._held)))
            key = str(held.event.content.get("session_id"))
            if key not in self._given_up:
                self._given_up.add(key)
                yield held

    def changes(self) -> dict[str, str | None]:
        """What the desk has yet to remember."""
        before, self._stored = self._stored, msgspec.json.encode(list(self)).decode()
        return {} if before == self._stored else {_KEY: self._stored}
