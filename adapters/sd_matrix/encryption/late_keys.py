"""Messages that came before their key. They are kept, still encrypted, also over a restart."""

import math
import time
from collections.abc import Iterator

import msgspec

from sd_core.ports import Desk
from sd_matrix.client.events import Batch, Event, parse_as

TIMEOUT = 30.0
MOST_KEPT = 100
_KEY = "late"
_WITHHELD = ("m.room_key.withheld", "org.matrix.room_key.withheld")
_PHRASES = {
    "m.unverified": "matrix.withheld_unverified",
    "m.blacklisted": "matrix.withheld_blocked",
    "m.no_olm": "matrix.withheld_no_session",
}


class Held(msgspec.Struct):
    """A message that cannot be decrypted yet."""

    room: str
    event: Event

    @property
    def key(self) -> tuple[str, str]:
        """Who sent it, and with which room key."""
        return self.event.sender, str(self.event.content.get("session_id"))


class _Withheld(msgspec.Struct):
    code: str = ""
    session_id: str = ""
    """Empty if the sender cannot send the bot any key."""


class _ToDevice(msgspec.Struct):
    type: str = ""
    sender: str = ""
    content: _Withheld = msgspec.field(default_factory=_Withheld)


class LateKeys:
    """Holds messages until their key comes, is withheld, or takes too long."""

    def __init__(self, desk: Desk) -> None:
        self._stored = desk.recall(_KEY) or "[]"
        self._held: dict[str, tuple[Held, float]] = {}
        self._reported: set[tuple[str, str]] = set()
        self._withheld: dict[tuple[str, str], str] = {}
        """By sender and room key: the phrase that says why their client did not send it."""
        for held in msgspec.json.decode(self._stored, type=list[Held]):
            self.hold(held)

    def __iter__(self) -> Iterator[Held]:
        return iter([held for held, _ in self._held.values()])

    def update(self, batch: Batch) -> None:
        """Notes the keys that clients say they will not send."""
        for event in (parse_as(raw, _ToDevice) for raw in batch.to_device.events):
            if event.type in _WITHHELD:
                phrase = _PHRASES.get(event.content.code, "matrix.withheld")
                self._withheld[event.sender, event.content.session_id] = phrase
        while len(self._withheld) > MOST_KEPT:
            del self._withheld[next(iter(self._withheld))]

    def hold(self, held: Held) -> None:
        self._held.setdefault(held.event.event_id, (held, time.monotonic() + TIMEOUT))

    def release(self, event_id: str) -> None:
        self._held.pop(event_id, None)

    def forget(self, user: str) -> None:
        for held in self:
            if held.event.sender == user:
                self.release(held.event.event_id)

    def seconds_left(self) -> float:
        """Until the oldest message has waited too long."""
        deadline = min((deadline for _, deadline in self._held.values()), default=math.inf)
        return max(deadline - time.monotonic(), 0)

    def give_up(self) -> Iterator[tuple[Held, str]]:
        """Drops what will never be read. Yields one message for each key, and the phrase to say."""
        for held, deadline in list(self._held.values()):
            phrase = self._withheld.get(held.key)
            if phrase or deadline <= time.monotonic() or len(self._held) > MOST_KEPT:
                self.release(held.event.event_id)
                if held.key not in self._reported:
                    self._reported.add(held.key)
                    any_key = held.event.sender, ""
                    yield held, phrase or self._withheld.get(any_key, "matrix.unreadable")

    def changes(self) -> dict[str, str | None]:
        """What has changed since the last call, for `Desk.remember`."""
        before, self._stored = self._stored, msgspec.json.encode(list(self)).decode()
        return {} if before == self._stored else {_KEY: self._stored}
