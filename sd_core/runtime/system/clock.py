"""The time. Tests and the terminal table replace it."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float: ...


class SteadyClock:
    """Reads the system clock once, so that setting that clock does not move a running game."""

    def __init__(self) -> None:
        self.offset = time.time() - time.monotonic()

    def now(self) -> float:
        return time.monotonic() + self.offset


class StillClock:
    """It moves only when `time` is set."""

    def __init__(self, time: float) -> None:
        self.time = time

    def now(self) -> float:
        return self.time
