"""The line at the rate limit that all of a platform's rooms share.

Only the first in line watches the clock, so a thousand waiting rooms cost no more than one.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from math import inf
from time import monotonic

from sd_core.ports import Adapter

_HEAD_START = 0.15
"""Seconds that answers have to themselves when the limit opens."""
_LANES = 4
"""Messages other than answers on their way at once, lest an answer queue behind them there."""
_LANE_TIME = 1.0
"""After this long a message gives up its lane, so that a room that hangs blocks no other."""


class Urgency(IntEnum):
    ANSWER = 0
    NEWS = 1
    """What the referee says unasked, as at a tick."""
    TALK = 2
    SPARE = 3


Place = tuple[Urgency, int, str]
"""Then the number of the oldest letter, and the address."""


class Turnstile:
    def __init__(self, adapter: Adapter, call: Callable[[str], None]) -> None:
        """`call` tells an address to ask again."""
        self._adapter, self._call = adapter, call
        self._line: list[Place] = []
        self._places: dict[str, Place] = {}
        self._lanes: dict[str, float] = {}
        self._answers_until = 0.0

    def delay(self, address: str, urgency: Urgency, number: int) -> float:
        """Takes a place in line, and says how long to wait: infinity is until called."""
        place = urgency, number, address
        if self._places.get(address) != place:
            self.leave(address)
            self._places[address] = place
            insort(self._line, place)
        if self._line[0] != place:
            return inf
        now = monotonic()
        if delay := self._adapter.shared_delay(spare=False):
            self._answers_until = now + delay + _HEAD_START
        if urgency is Urgency.ANSWER:
            return delay
        taken = sorted(self._lanes.values())
        lane_at = taken[-_LANES] if len(taken) >= _LANES else now
        spare = self._adapter.shared_delay(spare=True) if urgency is Urgency.SPARE else 0
        return max(self._answers_until - now, lane_at - now, spare)

    def leave(self, address: str) -> None:
        if place := self._places.pop(address, None):
            del self._line[index := bisect_left(self._line, place)]
            if not index:
                self._call_first()

    @contextmanager
    def passing(self, address: str) -> Iterator[None]:
        """Surrounds the sending of a message whose turn it is."""
        if self._places[address][0] is not Urgency.ANSWER:
            self._lanes[address] = monotonic() + _LANE_TIME
        self.leave(address)
        try:
            yield
        finally:
            if self._lanes.pop(address, None):
                self._call_first()

    def _call_first(self) -> None:
        if self._line:
            self._call(self._line[0][-1])
