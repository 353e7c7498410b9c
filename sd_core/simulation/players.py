"""The simulated players. They see the English labels of the choices, and nothing else."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from sd_core.simulation.labels import read

Player = Callable[[Sequence[str], Random], int]
"""Given the labels, it returns the index of the one that it takes."""

_DEATH = -30.0
_WORTH = {
    r"\+(\d+) suppl": 1.0,
    r"(?:−|lose )(\d+) suppl": -1.0,
    r"clock \+(\d+)": -0.8,
    r"clock −(\d+)": 0.8,
    r"security \+(\d+)": 0.5,
    r"\+(\d+) di": 0.5,
    r"\+(\d+) di(?:e|ce) in your finale": 2.0,
    r"−(\d+) di(?:e|ce) in your finale": -2.5,
    r"comes with you": 3.0,
    r"a tool|a weapon": 5.0,
    r"a gun": 6.0,
    r"your gear": -5.0,
    r"Fear −1": 1.2,
    r"a Fear check": -1.2,
    r"a friend": 1.0,
    r"a cure": 10.0,
    r"a sanctuary": 5.0,
    r"lose the sanctuary": -3.0,
    r"be cut off": -1.5,
    r"a wound": -5.0,
    r"maybe a bite": -14.0,
    r"(?<!maybe )a bite": -22.0,
    r"^\S+ dies$|certain death": _DEATH,
}
"""What the words of a label are worth, in supplies. A number in them multiplies it."""
_ADDS_A_DIE = re.compile(r"Add a supply|One more supply")
_NO_APPROACH = re.compile(
    r"Add (a supply|a truth|nothing)|One more supply|Truth |Say nothing|\S+: Give \S+ a die"
)
_PRICE_OF_A_DIE = 1.2


@lru_cache(maxsize=4096)
def _worth(label: str) -> float:
    """On average."""
    terms = read(label)
    return terms.odds * _sum(terms.aims) + _sum(terms.certain) - _dread(label)


def _dread(label: str) -> float:
    """The stake, times the chance of losing it."""
    terms = read(label)
    return -(1 - terms.odds) * _sum(terms.stakes)


def _sum(terms: Sequence[str]) -> float:
    matches = ((re.search(words, each), worth) for each in terms for words, worth in _WORTH.items())
    return sum(worth * int(found[1] if found.groups() else 1) for found, worth in matches if found)


def careless(labels: Sequence[str], random: Random) -> int:
    """Taps at random."""
    return random.randrange(len(labels))


def careful(labels: Sequence[str], random: Random) -> int:
    """Takes the approach that is worth most, and adds supplies while a die is worth its price."""
    best = _best(labels, _approaches(labels), random)
    more = (index for index, label in enumerate(labels) if _ADDS_A_DIE.match(label))
    worth_a_die = _dread(labels[best]) / 6 > _PRICE_OF_A_DIE
    return next(more, best) if worth_a_die else best


def timid(labels: Sequence[str], random: Random) -> int:
    """Never rolls if there is another way to stay alive. Otherwise it is careful."""
    sure = [
        index
        for index in _approaches(labels)
        if not read(labels[index]).chance and _worth(labels[index]) > _DEATH
    ]
    return _best(labels, sure, random) if sure else careful(labels, random)


def _approaches(labels: Sequence[str]) -> list[int]:
    return [index for index, label in enumerate(labels) if not _NO_APPROACH.match(label)]


def _best(labels: Sequence[str], among: Sequence[int], random: Random) -> int:
    return max(among or [0], key=lambda index: (_worth(labels[index]), random.random()))


PLAYERS: dict[str, Player] = {"careful": careful, "careless": careless, "timid": timid}
