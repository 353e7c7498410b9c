"""A campaign's past: the log of its events, and the moments that can be gone back to."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import structs

from sd_core.api import Entry, RiskTaken
from sd_core.engine.corrections import DEEPEST_UNDO
from sd_core.engine.draft import Corrections
from sd_core.engine.scene import Moment
from sd_core.runtime.store.database import Database

_DEPTHS = {"step": DEEPEST_UNDO, "secret": 200}
"""Secret steps are counted apart, or the depth of `/undo` would give them away."""
_OVERWRITE_THE_DEEPEST = """
    UPDATE moments SET number = ?2, moment = ?4 WHERE rowid = (
        SELECT rowid FROM moments WHERE campaign = ?1 AND kind = ?3 AND number < ?2
        ORDER BY number DESC LIMIT 1 OFFSET ?5 - 1)"""
"""Using its row again writes two pages, where deleting one and adding another writes six."""
_FORGET_BEYOND_THE_DEPTH = """
    DELETE FROM moments WHERE campaign = ?1 AND number < (
        SELECT min(number) FROM moments WHERE campaign = ?1 AND kind = ?2)"""
_FORGET_THE_RISK_BEFORE = """
    DELETE FROM moments WHERE campaign = ?1 AND kind = 'no-roll' AND number < ?2 AND number > (
        SELECT coalesce(max(number), 0) FROM moments
        WHERE campaign = ?1 AND kind = 'step' AND number < ?2)"""
"""Of several risks with no roll in a row, only the last can be amended."""
_read_entry = msgspec.json.Decoder(Entry).decode
_read_moment = msgspec.msgpack.Decoder(Moment).decode


class History:
    def __init__(self, sql: Database) -> None:
        self._sql = sql

    def add(self, campaign: str, step: int, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._sql(
                "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                campaign,
                step,
                entry.kind,
                bool(entry.dice) or entry.kind == RiskTaken.__name__,
                entry.void,
                msgspec.json.encode(entry),
            )

    def entries(self, campaign: str, kinds: Sequence[str], *, rolled: bool) -> Iterator[Entry]:
        of_kind = f"AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        if kinds and RiskTaken.__name__ not in kinds:
            # SQLite uses a partial index only for a query that repeats its condition.
            of_kind += " AND kind != 'RiskTaken'"
        rows = self._sql(
            f"SELECT entry, void FROM history WHERE campaign = ? {of_kind}"
            f" AND {'rolled' if rolled else 'NOT void'} ORDER BY step DESC, id DESC",
            campaign,
            *kinds,
        )
        return (_entry(*row) for row in rows)

    def everything(self, campaign: str) -> Iterator[tuple[int, Entry]]:
        """Oldest first, each with its step, void ones too."""
        rows = self._sql(
            "SELECT step, entry, void FROM history WHERE campaign = ? ORDER BY step, id", campaign
        )
        return ((step, _entry(entry, void)) for step, entry, void in rows)

    def moments(self, campaign: str) -> list[Moment]:
        rows = self._sql.column(
            "SELECT moment FROM moments WHERE campaign = ? ORDER BY number", campaign
        )
        return [_read_moment(row) for row in rows]

    def keep(self, campaign: str, moment: Moment) -> None:
        kind = "secret" if moment.secret else "step" if moment.is_step else "no-roll"
        row = campaign, moment.number, kind, msgspec.msgpack.encode(moment)
        depth = _DEPTHS.get(kind)
        if depth and self._sql(_OVERWRITE_THE_DEEPEST, *row, depth).rowcount:
            self._sql(_FORGET_BEYOND_THE_DEPTH, campaign, kind)
            return
        self._sql("REPLACE INTO moments VALUES (?, ?, ?, ?)", *row)
        if not depth:
            self._sql(_FORGET_THE_RISK_BEFORE, campaign, moment.number)

    def correct(self, campaign: str, corrections: Corrections) -> None:
        for void, steps in ((True, corrections.voided), (False, corrections.restored)):
            for step in steps:
                self._sql(
                    "UPDATE history SET void = ? WHERE campaign = ? AND step = ?",
                    void,
                    campaign,
                    step,
                )
        for number in corrections.forgotten:
            self._sql("DELETE FROM moments WHERE campaign = ? AND number = ?", campaign, number)
        for moment in corrections.rewritten:
            self.keep(campaign, moment)


def _entry(stored: bytes, void: int) -> Entry:
    entry = _read_entry(stored)
    return entry if entry.void == void else structs.replace(entry, void=bool(void))
