"""Dice, and draws that are not rolls."""

from collections import deque
from collections.abc import Iterable
from random import Random, SystemRandom


class FairDice:
    """Chance from the operating system, which nobody can predict."""

    def __init__(self) -> None:
        self._source: Random = SystemRandom()

    def roll(self, dice: int, sides: int) -> list[int]:
        return [self._source.randint(1, sides) for _ in range(dice)]

    def random(self) -> float:
        return self._source.random()


class LoadedDice(FairDice):
    """For tests and the terminal table: given faces come first, and the rest can be seeded."""

    def __init__(self) -> None:
        super().__init__()
        self.coming: deque[int] = deque()
        self.drawn: list[int] = []

    def load(self, faces: Iterable[int]) -> None:
        self.coming = deque(faces)

    def seed(self, seed: int) -> None:
        self._source = Random(seed)

    def roll(self, dice: int, sides: int) -> list[int]:
        faces = [
            min(self.coming.popleft(), sides) if self.coming else fair
            for fair in super().roll(dice, sides)
        ]
        self.drawn += faces
        return faces
