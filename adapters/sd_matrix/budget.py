"""The account's rate limit.

A reply waits only when the homeserver has said so. Spare work, which nobody awaits, is held to
what a default Synapse could afford with half its burst left over, unless the limit is known to be
higher: the admin says so, or the server has taken more.
"""

import time
from collections.abc import Callable

BURST = 10
SECONDS_EACH = 5
RESERVE = 5


class Budget:
    def __init__(self, *, lifted: bool, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._paused_until = 0.0
        self._full_at = 0.0
        """When a default Synapse would allow a whole burst again."""
        self._lifted = lifted

    def delay(self, *, spare: bool) -> float:
        ready_at = self._paused_until
        if spare and not self._lifted:
            ready_at = max(ready_at, self._full_at - (BURST - RESERVE - 1) * SECONDS_EACH)
        return max(ready_at - self._now(), 0)

    def spend(self) -> None:
        """The homeserver took an event."""
        self._full_at = max(self._full_at, self._now()) + SECONDS_EACH
        # Two over, since a repeated transaction is counted here but not there.
        self._lifted |= self._full_at - self._now() > (BURST + 2) * SECONDS_EACH

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, self._now() + seconds)
        self._full_at = self._paused_until + (BURST - 1) * SECONDS_EACH
        self._lifted = False
