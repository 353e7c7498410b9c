"""What is still to be erased. A job is stored with the step that asks for it, and may run twice."""

from typing import TypeAlias

import msgspec
from msgspec import Struct

from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Database


class _Job(Struct, tag=True):
    pass


class ErasePlayer(_Job):
    """One person, from a campaign that others go on with."""

    campaign: str
    player: int
    accounts: list[str]
    names: list[str]
    survivors: list[int]
    """Those of their survivors who bear one of the names."""


class EraseRules(_Job):
    """The rules and decks that one person added in the chat, and all that those have said."""

    accounts: list[str]
    seats: dict[str, int]
    """Their id among the players, by campaign."""


class EraseHistory(_Job):
    """That of a campaign which is forgotten, or whose import has not been finished."""

    campaign: str
    not_before: float = 0


class EraseVeterans(_Job):
    """Rescued survivors, from the later campaigns that offer to play them again."""

    account: str
    names: list[str] | None = None
    """None for all of that account's."""


class EraseTraces(_Job):
    """The offers and the rows of the message map that have a key, and match a pattern."""

    key: str
    """A campaign's id or an account's."""
    pattern: str
    last_offer: int
    last_message: int


class EraseChats(_Job):
    """What is left of a person once the bot's last reply to them has gone."""

    accounts: list[str]
    at_latest: float


Job: TypeAlias = ErasePlayer | EraseRules | EraseHistory | EraseVeterans | EraseTraces | EraseChats
_read = msgspec.json.Decoder(Job).decode


class Erasures:
    """The jobs, in the order that they were asked for."""

    def __init__(self, sql: Database) -> None:
        self._sql = sql
        self.added = False
        """Set with each new job, for the host to wake its worker."""

    def add(self, job: Job) -> int:
        """Returns its number."""
        self.added = True
        row = self._sql("INSERT INTO erasures VALUES (NULL, ?)", msgspec.json.encode(job))
        return row.lastrowid or 0

    def trace(self, key: str, pattern: str = "") -> None:
        offer, message = self._sql(
            "SELECT (SELECT max(number) FROM offers), (SELECT max(id) FROM messages)"
        ).fetchone()
        self.add(EraseTraces(key, pattern, offer or 0, message or 0))

    def pending(self) -> list[tuple[int, Job]]:
        rows = self._sql("SELECT number, job FROM erasures ORDER BY number").fetchall()
        return [(n, job) for n, row in rows if (job := read_or_skip(_read, row, "erasures", n))]

    def has(self, number: int) -> bool:
        return bool(self._sql.one("SELECT 1 FROM erasures WHERE number = ?", number))

    def remove(self, number: int) -> None:
        self._sql("DELETE FROM erasures WHERE number = ?", number)
