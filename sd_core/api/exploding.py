"""Dice of which each 6 rolls another: the roll, and its exact odds.

A chain of sixes ends after `LONGEST_CHAIN` more dice, so the ways to roll can be counted. Each list
here has the ways to get no hit, one hit and so on, and its last place also stands for more hits.
"""

from collections.abc import Callable, Sequence
from math import comb

LONGEST_CHAIN = 9


def throw(
    roll: Callable[[int], list[int]], dice: int, kept: Sequence[int] = (), *, explode: bool
) -> tuple[int, ...]:
    """The extra dice come last. Faces that are `kept` are used before any are rolled."""
    faces: list[int] = []
    for _ in range(1 + LONGEST_CHAIN * explode):
        wave = list(kept[len(faces) : len(faces) + dice])
        wave += roll(dice - len(wave))
        faces += wave
        dice = wave.count(6)
    return tuple(faces)


def ways_to_explode(dice: int, hits_on: int, most: int) -> list[int]:
    return _power([_misses(hits_on), *_after_a_hit(hits_on)], dice, most)


def ways_with_fear(dice: int, fear: int, hits_on: int, most: int) -> list[list[int]]:
    """For each number of Fear dice that hit, the ordinary hits. Every extra die is ordinary."""
    ordinary, rows = ways_to_explode(dice - fear, hits_on, most), []
    for hits in range(fear + 1):
        ways = comb(fear, hits) * _misses(hits_on) ** (fear - hits)
        rows.append([ways * each for each in ordinary])
        ordinary = _together(ordinary, _after_a_hit(hits_on), most)
    return rows


def _misses(hits_on: int) -> int:
    return int((hits_on - 1) * 6**LONGEST_CHAIN)


def _after_a_hit(hits_on: int) -> list[int]:
    """The ways for one die to hit, by the further hits of its chain."""
    ways = [7 - hits_on]
    for length in range(LONGEST_CHAIN):
        ways = [(6 - hits_on) * 6 ** (length + 1) + (hits_on - 1) * 6**length, *ways]
    return ways


def _together(one: Sequence[int], other: Sequence[int], most: int) -> list[int]:
    ways = [0] * min(len(one) + len(other) - 2, most)
    for hits, a in enumerate(one):
        for total, b in zip(range(hits, len(ways)), other, strict=False):
            ways[total] += a * b
    return [*ways, sum(one) * sum(other) - sum(ways)]


def _power(die: Sequence[int], dice: int, most: int) -> list[int]:
    if not dice:
        return [1]
    half = _power(die, dice // 2, most)
    even = _together(half, half, most)
    return _together(even, die, most) if dice % 2 else even
