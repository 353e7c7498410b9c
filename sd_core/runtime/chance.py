"""Dice and time: the two things that a test replaces."""

import secrets
import time
from collections import deque
from collections.abc import Iterable
from typing import Protocol


class FairDice:
    def roll(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1


class LoadedDice(FairDice):
    """Fair, once the loaded faces are used up."""

    def __init__(self) -> None:
        self.coming: deque[int] = deque()
        self.drawn: list[int] = []

    def load(self, faces: Iterable[int]) -> None:
        self.coming = deque(faces)

    def roll(self, sides: int) -> int:
        self.drawn.append(min(self.coming.popleft(), sides) if self.coming else super().roll(sides))
        return self.drawn[-1]


class Clock(Protocol):
    def now(self) -> float: ...


class SteadyClock:
    """Reads the system clock once, so that setting that clock does not move a running game."""

    def __init__(self) -> None:
        self.offset = time.time() - time.monotonic()

    def now(self) -> float:
        return time.monotonic() + self.offset


class StillClock:
    def __init__(self, time: float) -> None:
        self.time = time

    def now(self) -> float:
        return self.time
