"""The account's rate limit.

A reply waits only when the homeserver has asked for a pause. Spare events, such as the board, use
at most half of a default Synapse's burst, and a row of number reactions leaves room for a turn.
Neither is held back if the admin says that the limit is lifted, or the server has accepted more.
"""

import time
from collections.abc import Callable
from math import inf

BURST = 10
SECONDS_EACH = 5
RESERVE = 5
TURN = 3
"""Events: a result, the next scene, and a ping."""


class RateLimit:
    """Counts the account's events, and says how long the next one must wait."""

    def __init__(self, *, lifted: bool, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._paused_until = 0.0
        self._full_at = 0.0
        """When a default Synapse would allow a whole burst again."""
        self.lifted = lifted

    def delay(self, *, spare: bool) -> float:
        ready_at = self._paused_until
        if spare and not self.lifted:
            ready_at = max(ready_at, self._full_at - (BURST - RESERVE - 1) * SECONDS_EACH)
        return max(ready_at - self._now(), 0)

    def delay_for_row(self, events: int) -> float:
        """Until so many can be sent at once. Infinite if they never can."""
        if self.lifted:
            return self.delay(spare=False)
        if (left := BURST - TURN - events) < 0:
            return inf
        return max(self._full_at - left * SECONDS_EACH - self._now(), self.delay(spare=False))

    def spend(self) -> None:
        """Counts an event that the homeserver accepted."""
        self._full_at = max(self._full_at, self._now()) + SECONDS_EACH
        # The margin of two is for repeated transactions, which the server does not count.
        self.lifted |= self._full_at - self._now() > (BURST + 2) * SECONDS_EACH

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, self._now() + seconds)
        self._full_at = self._paused_until + (BURST - 1) * SECONDS_EACH
        self.lifted = False
