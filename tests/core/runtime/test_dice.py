from itertools import product

import pytest

from sd_core.runtime.system.dice import FairDice


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (4, 6), (2, 20), (0, 6)])
def test_every_throw_comes_of_exactly_one_draw(monkeypatch, dice, sides):
    throws = list(product(range(1, sides + 1), repeat=dice))
    draws = {len(throws): iter(range(len(throws)))}
    monkeypatch.setattr("secrets.randbelow", lambda bound: next(draws[bound]))
    assert sorted(tuple(FairDice().roll(dice, sides)) for _ in throws) == throws
