"""The simulated players. They see the English labels of the choices, and nothing else."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from msgspec import Struct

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
    r"^or \S+ dies|certain death": _DEATH,
}
"""What the words of a label are worth, in supplies. A number in them multiplies it."""
_CHANCE = re.compile(r"[<>]?(\d+)%")
_ADDS_A_DIE = re.compile(r"Add a supply|One more supply")
_NO_APPROACH = (
    "Add a supply",
    "Add a truth",
    "Add nothing",
    "One more supply",
    "Truth ",
    "Say nothing",
)
_PRICE_OF_A_DIE = 1.2


class _Terms(Struct, frozen=True):
    chance: float | None
    worth: float
    """On average."""
    dread: float
    """The stake, times the chance of losing it."""


@lru_cache(maxsize=4096)
def _read(label: str) -> _Terms:
    """A label is `what · chance · gains and costs · or the stake`. It may lack any but `what`."""
    chance, gains, costs, stake = None, 0.0, 0.0, 0.0
    for part in label.split(" · ")[1:]:
        if found := _CHANCE.fullmatch(part):
            chance = int(found[1]) / 100
        elif part.startswith("or "):
            stake = sum(_worths(part))
        else:
            gains += sum(each for each in _worths(part) if each > 0)
            costs += sum(each for each in _worths(part) if each < 0)
    odds = 1.0 if chance is None else chance
    return _Terms(chance, odds * gains + costs + (1 - odds) * stake, -(1 - odds) * stake)


def _worths(part: str) -> list[float]:
    matches = ((re.search(words, part), worth) for words, worth in _WORTH.items())
    return [worth * int(found[1] if found.groups() else 1) for found, worth in matches if found]


def chances(labels: Sequence[str]) -> list[float]:
    return [chance for label in labels if (chance := _read(label).chance) is not None]


def careless(labels: Sequence[str], random: Random) -> int:
    """Taps at random."""
    return random.randrange(len(labels))


def careful(labels: Sequence[str], random: Random) -> int:
    """Takes the approach that is worth most, and adds supplies while a die is worth its price."""
    best = _best(labels, _approaches(labels), random)
    more = (index for index, label in enumerate(labels) if _ADDS_A_DIE.match(label))
    worth_a_die = _read(labels[best]).dread / 6 > _PRICE_OF_A_DIE
    return next(more, best) if worth_a_die else best


def timid(labels: Sequence[str], random: Random) -> int:
    """Never rolls if there is another way to stay alive. Otherwise it is careful."""
    sure = [
        index
        for index in _approaches(labels)
        if (terms := _read(labels[index])).chance is None and terms.worth > _DEATH
    ]
    return _best(labels, sure, random) if sure else careful(labels, random)


def _approaches(labels: Sequence[str]) -> list[int]:
    return [index for index, label in enumerate(labels) if not label.startswith(_NO_APPROACH)]


def _best(labels: Sequence[str], among: Sequence[int], random: Random) -> int:
    return max(among or [0], key=lambda index: (_read(labels[index]).worth, random.random()))


PLAYERS: dict[str, Player] = {"careful": careful, "careless": careless, "timid": timid}
