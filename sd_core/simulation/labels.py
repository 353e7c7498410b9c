"""Reads an English label: `what · chance · gains and costs · or the stake`.."""

import re
from functools import lru_cache

from msgspec import Struct

_CHANCE = re.compile(r"[<>]?\d+%")
_COST = re.compile(
    r"−\d+ (?:suppl|di)|clock \+|a Fear check|give up|either way$|a duel|where a tie"
)


class Terms(Struct):
    chance: str = ""
    aims: list[str] = []
    """What a success brings."""
    certain: list[str] = []
    """What comes however it ends."""
    stakes: list[str] = []

    @property
    def odds(self) -> float:
        return int(self.chance.strip("<>%")) / 100 if self.chance else 1.0


@lru_cache(maxsize=4096)
def read(label: str) -> Terms:
    terms, is_a_gamble = Terms(), " · or " in label
    for part in label.replace("Aim: ", " · ").split(" · ")[1:]:
        if _CHANCE.fullmatch(part):
            terms.chance = part
        elif part.startswith("or "):
            terms.stakes = part.removeprefix("or ").split(", ")
        else:
            for each in part.split(", "):
                side = terms.certain if is_a_gamble and _COST.search(each) else terms.aims
                side.append(each.removesuffix(" either way"))
    return terms
