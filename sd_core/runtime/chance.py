"""Dice and time: the two things that a test replaces."""

import secrets
import time
from collections import deque
from collections.abc import Iterable
from typing import Protocol


class FairDice:
    def roll(self, dice: int, sides: int) -> list[int]:
        """One draw among all possible throws, read as a digit for each die."""
        throw, faces = secrets.randbelow(sides**dice), []
        for _ in range(dice):
            throw, digit = divmod(throw, sides)
            faces.append(digit + 1)
        return faces


class LoadedDice(FairDice):
    """Fair, once the loaded faces are used up."""

    def __init__(self) -> None:
        self.coming: deque[int] = deque()
        self.drawn: list[int] = []

    def load(self, faces: Iterable[int]) -> None:
        self.coming = deque(faces)

    def roll(self, dice: int, sides: int) -> list[int]:
        faces = [
            min(self.coming.popleft(), sides) if self.coming else fair
            for fair in super().roll(dice, sides)
        ]
        self.drawn += faces
        return faces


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
