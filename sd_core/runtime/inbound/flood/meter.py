"""Tells a flood from brisk play.

A command is free if the bot has spoken in that room since its sender's last one, or the room's.
So whoever waits for each reply is never slowed. Any other draws on two allowances that refill at
`PACE`: the sender's in that room, and the room's.
"""

from dataclasses import dataclass, field

from sd_core.ports import Message, Press
from sd_core.runtime.store.messages import address_of

PACE = 5
"""Commands a second."""
PERSON_BURST, ROOM_BURST = 60, 200
_RESTED = 60
"""Seconds after which any allowance is full again, and need not be remembered."""


@dataclass
class _Allowance:
    most: int
    spent: float = 0
    at: float = 0
    sent_at: float | None = None
    answers: int = -1
    """How often the bot had spoken in the room by the last command."""

    def refill(self, now: float, sent_at: float | None) -> None:
        """Commands that come in a heap after an outage count by when they were sent."""
        apart = sent_at - self.sent_at if sent_at and self.sent_at else 0
        self.spent = max(self.spent - max(now - self.at, apart) * PACE, 0)
        self.at, self.sent_at = now, sent_at


@dataclass
class _Room:
    answers: int = 0
    own: _Allowance = field(default_factory=lambda: _Allowance(ROOM_BURST))
    people: dict[str, _Allowance] = field(default_factory=dict)


class Meter:
    def __init__(self) -> None:
        self._rooms: dict[str, _Room] = {}
        self._swept = 0.0

    def answered(self, address: str) -> None:
        if room := self._rooms.get(address):
            room.answers += 1

    def admits(self, said: Message | Press, now: float) -> bool:
        room = self._rooms.get(address_of(said))
        return not room or all(each.spent + 1 <= each.most for each in _drawn_on(room, said, now))

    def charge(self, said: Message | Press, now: float) -> None:
        self._sweep(now)
        room = self._rooms.setdefault(address_of(said), _Room())
        person = room.people.setdefault(said.sender.id, _Allowance(PERSON_BURST, at=now))
        for allowance in _drawn_on(room, said, now):
            allowance.spent += 1
        person.answers = room.own.answers = room.answers

    def _sweep(self, now: float) -> None:
        if now - self._swept < _RESTED:
            return
        self._swept, since = now, now - _RESTED
        self._rooms = {key: room for key, room in self._rooms.items() if room.own.at > since}
        for room in self._rooms.values():
            room.people = {key: each for key, each in room.people.items() if each.at > since}


def _drawn_on(room: _Room, said: Message | Press, now: float) -> list[_Allowance]:
    """The allowances that this command would draw on, brought up to date."""
    person = room.people.get(said.sender.id)
    allowances = [room.own, *([person] if person else [])]
    for allowance in allowances:
        allowance.refill(now, said.sent_at)
    waited = any(0 <= each.answers < room.answers for each in allowances)
    return [] if waited else allowances
