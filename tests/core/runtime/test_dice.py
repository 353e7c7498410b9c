from collections import Counter
from itertools import product

import pytest

from sd_core.runtime.system.dice import FairDice, LoadedDice


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (3, 6), (2, 20), (0, 6)])
def test_each_throw_comes_of_exactly_one_series_of_the_systems_draws(monkeypatch, dice, sides):
    throws = list(product(range(1, sides + 1), repeat=dice))
    draws = iter([each for series in product(range(sides), repeat=dice) for each in series])
    monkeypatch.setattr("random.SystemRandom._randbelow", lambda self, bound: next(draws) % bound)
    assert sorted(tuple(FairDice().roll(dice, sides)) for _ in throws) == throws


def test_a_seed_repeats_rolls_and_draws():
    def play(seed):
        dice = LoadedDice()
        dice.seed(seed)
        return dice.roll(600, 6), dice.random()

    assert play(1) == play(1) != play(2)
    assert sorted(Counter(play(1)[0])) == [1, 2, 3, 4, 5, 6]
