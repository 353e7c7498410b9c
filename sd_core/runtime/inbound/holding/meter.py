"""Tells a flood of commands from fast play.

A command is free if the bot has spoken in that room since its sender's last one, or the room's.
So whoever waits for each reply is never slowed. Any other draws on two allowances that refill at
`PACE`: the sender's in that room, and the room's.

A flood can also be spread thinly over many rooms. While the whole platform is that busy, rooms and
people that have just had a turn yield to those that have not. Free commands get more turns.
"""

from collections import Counter, deque
from dataclasses import dataclass, field

from sd_core.ports import Message, Press
from sd_core.runtime.store.messages import address_of

PACE = 5
"""Commands a second."""
PERSON_BURST, ROOM_BURST = 60, 200
_BUSY_PACE, _BUSY_BURST = 30, 60
"""A platform is busy when it gets more commands than this rate and burst allow."""
_RECENT = 2
"""Seconds for which a command counts as recent."""
_MANY_ROOMS, _MANY_ROOMS_IF_WAITED = 3, 10
"""With this many active rooms, commands take turns. A sender who waits for replies gets more."""
_FREE_IN_A_ROOM, _FREE_FROM_A_PERSON = 3, 20
"""After this many recent commands, even a sender who waits for replies takes turns."""
_REFILLED_AFTER = 60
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
        """Commands that arrive together after an outage count by when they were sent."""
        apart = sent_at - self.sent_at if sent_at and self.sent_at else 0
        self.spent = max(self.spent - max(now - self.at, apart) * PACE, 0)
        self.at, self.sent_at = now, sent_at


@dataclass
class _Room:
    answers: int = 0
    own: _Allowance = field(default_factory=lambda: _Allowance(ROOM_BURST))
    people: dict[str, _Allowance] = field(default_factory=dict)


class _Recent:
    """How many commands each room or person has sent in the last few seconds."""

    def __init__(self) -> None:
        self._commands = deque[tuple[float, str]]()
        self._counts = Counter[str]()

    def add(self, key: str, now: float) -> None:
        self._commands.append((now, key))
        self._counts[key] += 1
        self.at(now)

    def at(self, now: float) -> Counter[str]:
        while self._commands and self._commands[0][0] < now - _RECENT:
            _, key = self._commands.popleft()
            self._counts[key] -= 1
            if not self._counts[key]:
                del self._counts[key]
        return self._counts


class Meter:
    """Counts one platform's commands."""

    def __init__(self) -> None:
        self._rooms: dict[str, _Room] = {}
        self._swept = self._load = self._noted = 0.0
        self._recent_rooms, self._recent_people = _Recent(), _Recent()

    def answered(self, address: str) -> None:
        if room := self._rooms.get(address):
            room.answers += 1

    def admits(self, said: Message | Press, now: float) -> bool:
        room = self._rooms.get(address_of(said))
        return not room or all(each.spent + 1 <= each.most for each in _drawn_on(room, said, now))

    def must_yield(self, said: Message | Press, now: float) -> bool:
        if self._load_at(now) < _BUSY_BURST:
            return False
        rooms, room = self._recent_rooms.at(now), self._rooms.get(address_of(said))
        in_room, from_person = rooms[address_of(said)], self._recent_people.at(now)[said.sender.id]
        if room and not _drawn_on(room, said, now):
            had_turns = in_room >= _FREE_IN_A_ROOM or from_person >= _FREE_FROM_A_PERSON
            return had_turns and len(rooms) >= _MANY_ROOMS_IF_WAITED
        return bool(in_room or from_person) and len(rooms) >= _MANY_ROOMS

    def note(self, said: Message | Press, now: float) -> None:
        """Counts a command towards the platform's load, whether it runs or is held."""
        self._load, self._noted = min(self._load_at(now) + 1, 2 * _BUSY_BURST), now
        self._recent_rooms.add(address_of(said), now)
        self._recent_people.add(said.sender.id, now)

    def _load_at(self, now: float) -> float:
        return max(self._load - (now - self._noted) * _BUSY_PACE, 0)

    def charge(self, said: Message | Press, now: float) -> None:
        self.note(said, now)
        self._sweep(now)
        room = self._rooms.setdefault(address_of(said), _Room())
        person = room.people.setdefault(said.sender.id, _Allowance(PERSON_BURST, at=now))
        for allowance in _drawn_on(room, said, now):
            allowance.spent += 1
        person.answers = room.own.answers = room.answers

    def _sweep(self, now: float) -> None:
        if now - self._swept < _REFILLED_AFTER:
            return
        self._swept, since = now, now - _REFILLED_AFTER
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
