"""Decides which address sends next, under the rate limit that all of a platform's rooms share.

Only the first address in the queue sets a timer, so a thousand waiting rooms cost no more than one.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from math import inf
from time import monotonic

from sd_core.ports import Adapter

_HEAD_START = 0.15
"""When the limit allows a message again, only answers may be sent for this many seconds."""
_LANES = 4
"""At most this many other messages are sent at once, so that an answer never waits behind them."""
_LANE_TIME = 1.0
"""After this many seconds a message no longer counts, so that a slow room blocks no other."""


class Urgency(IntEnum):
    ANSWER = 0
    NEWS = 1
    """What the referee says unasked, as at a tick."""
    TALK = 2
    SPARE = 3


Place = tuple[Urgency, int, str]
"""A place in the queue: the urgency, the number of the oldest item, and the address."""


class Scheduler:
    """A priority queue of the addresses that are ready to send."""

    def __init__(self, adapter: Adapter, wake: Callable[[str], None]) -> None:
        """`wake` tells an address to ask for its delay again."""
        self._adapter, self._wake = adapter, wake
        self._queue: list[Place] = []
        self._places: dict[str, Place] = {}
        self._lanes: dict[str, float] = {}
        self._answers_until = 0.0

    def delay(self, address: str, urgency: Urgency, number: int) -> float:
        """Joins the queue, and returns the seconds to wait. Infinity means until it is woken."""
        place = urgency, number, address
        if self._places.get(address) != place:
            self.leave(address)
            self._places[address] = place
            insort(self._queue, place)
        if self._queue[0] != place:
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
            del self._queue[index := bisect_left(self._queue, place)]
            if not index:
                self._wake_first()

    @contextmanager
    def sending(self, address: str) -> Iterator[None]:
        """Surrounds the sending of a message whose turn it is."""
        if self._places[address][0] is not Urgency.ANSWER:
            self._lanes[address] = monotonic() + _LANE_TIME
        self.leave(address)
        try:
            yield
        finally:
            if self._lanes.pop(address, None):
                self._wake_first()

    def _wake_first(self) -> None:
        if self._queue:
            self._wake(self._queue[0][-1])
