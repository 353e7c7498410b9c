"""A campaign's past: the log of its events, and the points that `/undo` can go back to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import takewhile
from operator import attrgetter

import msgspec
from msgspec import structs

from sd_core.api import Campaign, Entry, RiskTaken
from sd_core.api.risk import RollCounts
from sd_core.engine.commands.corrections import DEEPEST_UNDO
from sd_core.engine.step.undo_points import Corrections, UndoPoint
from sd_core.runtime.store import tables
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table

_END_CAN_BE_UNDONE = 30 * 86_400
_MOST_PRUNED = 200
_DEPTHS = {"step": DEEPEST_UNDO, "secret": 200}
"""Secret steps are counted apart, or the depth of `/undo` would give them away."""

_FORGET_BEYOND_THE_DEPTH = """
    DELETE FROM undo_points WHERE campaign = ?1 AND number < (
        SELECT number FROM undo_points WHERE campaign = ?1 AND kind = ?2
        ORDER BY number DESC LIMIT 1 OFFSET ?3 - 1)"""
_FORGET_THE_RISK_BEFORE = """
    DELETE FROM undo_points WHERE campaign = ?1 AND kind = 'no-roll' AND number < ?2 AND number > (
        SELECT coalesce(max(number), 0) FROM undo_points
        WHERE campaign = ?1 AND kind = 'step' AND number < ?2)"""
"""Of several risks with no roll in a row, only the last can be amended."""

_read_entry = msgspec.json.Decoder(Entry).decode
_read_campaign = msgspec.json.Decoder(Campaign).decode
_read_point = msgspec.msgpack.Decoder(UndoPoint).decode


class History(Table):
    """The entries and undo points of all campaigns."""

    def add(self, campaign: str, step: int, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._sql(
                "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                campaign,
                step,
                entry.kind,
                bool(entry.dice) or entry.kind == RiskTaken.__name__,
                entry.void,
                msgspec.json.encode(entry),
                entry.source or None,
                entry.lasting,
                entry.author,
                entry.picture and entry.picture.id,
            )

    def rewrite(self, entry: Entry) -> None:
        self._sql(
            "UPDATE history SET kind = ?, entry = ?, source = ?, author = ?, picture = ?"
            " WHERE id = ?",
            entry.kind,
            msgspec.json.encode(entry),
            entry.source or None,
            entry.author,
            entry.picture and entry.picture.id,
            entry.id,
        )

    def erase(self, entry: Entry) -> None:
        self._sql("DELETE FROM history WHERE id = ?", entry.id)

    def entries(self, campaign: str, kinds: Sequence[str], *, rolled: bool) -> Iterator[Entry]:
        """Each kind is read by itself, since for several SQLite would pass over their index."""
        condition = f"campaign = ? AND {'rolled' if rolled else 'NOT void'}"
        order = "ORDER BY step DESC, id DESC"

        def of_kind(kind: str) -> Iterator[Entry]:
            # SQLite uses a partial index only for a query that repeats its condition.
            indexed = "" if kind == RiskTaken.__name__ else "AND kind != 'RiskTaken'"
            return self._select(f"{condition} AND kind = ? {indexed} {order}", campaign, kind)

        if not kinds:
            return self._select(f"{condition} {order}", campaign)
        return merge(*map(of_kind, set(kinds)), key=attrgetter("step", "id"), reverse=True)

    def entries_from(self, campaign: str, source: str) -> list[Entry]:
        return list(self._select("source = ? AND +campaign = ? ORDER BY id", source, campaign))

    def entries_by(self, campaign: str, author: int) -> Iterator[Entry]:
        """Newest first."""
        condition = "campaign = ? AND author = ? ORDER BY step DESC, id DESC"
        return self._select(condition, campaign, author)

    def entries_with(self, campaign: str, text: str) -> list[Entry]:
        """Those that have this text anywhere in them."""
        as_stored = msgspec.json.encode(text)[1:-1]
        return list(self._select("campaign = ? AND instr(entry, ?)", campaign, as_stored))

    def ids(self, campaign: str, *, author: int = 0) -> list[int]:
        condition = f"AND author = {author:d}" if author else ""
        query = f"SELECT id FROM history WHERE campaign = ? {condition}"
        return sorted(self._sql.column(query, campaign))

    def entry(self, number: int) -> Entry | None:
        return next(self._select("id = ?", number), None)

    def _select(self, condition: str, *values: object) -> Iterator[Entry]:
        rows = self._sql(f"SELECT id, step, entry, void FROM history WHERE {condition}", *values)
        return filter(None, (_entry(*row) for row in rows))

    def campaign_with(self, source: str) -> str | None:
        """The campaign whose history keeps something of that message."""
        return self._sql.text("SELECT campaign FROM history WHERE source = ?", source)

    def typed(self, source: str) -> str | None:
        """None unless someone's words in that message are kept."""
        query = (
            "SELECT coalesce(text, '') FROM history LEFT JOIN typed USING (source)"
            " WHERE source = ? AND author IS NOT NULL"
        )
        return self._sql.text(query, source)

    def keep_typed(self, source: str, text: str) -> None:
        query = (
            "REPLACE INTO typed SELECT source, campaign, ? FROM history"
            " WHERE source = ? AND author IS NOT NULL"
        )
        self._sql(query, text, source)

    def erase_typed(self, source: str) -> None:
        self._sql("DELETE FROM typed WHERE source = ?", source)

    def everything(self, campaign: str) -> Iterator[Entry]:
        """Oldest first, void ones too."""
        return self._select("campaign = ? ORDER BY step, id", campaign)

    def roll_counts(self, campaign: str) -> RollCounts:
        counts = RollCounts()
        query = "SELECT survivor, result, count FROM roll_counts WHERE campaign = ? AND count > 0"
        for survivor, result, count in self._sql(query, campaign):
            if survivor:
                counts.outcomes.setdefault(survivor, Counter())[result] = count
            elif result.isdecimal():
                counts.faces[int(result)] = count
        return counts

    def undo_points(self, campaign: str) -> list[UndoPoint]:
        """Oldest first. They end at a damaged one: going past it would undo only half a step."""
        return list(filter(None, takewhile(bool, self._newest_points(campaign))))[::-1]

    def latest_sound_state(self, campaign: str) -> tuple[int, Campaign] | None:
        """A step's number, and the campaign as it was before that step."""
        point = next(filter(None, self._newest_points(campaign)), None)
        return (point.number, _read_campaign(point.before)) if point else None

    def last_step(self, campaign: str) -> int:
        query = (
            "SELECT max(n) FROM (SELECT step AS n FROM history WHERE campaign = ?1"
            " UNION SELECT number FROM undo_points WHERE campaign = ?1) WHERE typeof(n) = 'integer'"
        )
        return int(self._sql.one(query, campaign) or 0)

    def drop_from(self, campaign: str, step: int) -> None:
        """Treats that step and all later ones as undone."""
        query = "UPDATE history SET void = 1 WHERE campaign = ? AND step >= ? AND NOT lasting"
        self._sql(query, campaign, step)
        self._sql("DELETE FROM undo_points WHERE campaign = ? AND number >= ?", campaign, step)

    def _newest_points(self, campaign: str) -> Iterator[UndoPoint | None]:
        query = "SELECT number, CAST(point AS BLOB) FROM undo_points WHERE campaign = ?"
        read = partial(read_whole_point, campaign)
        for number, point in self._sql(f"{query} ORDER BY number DESC", campaign).fetchall():
            yield read_or_skip(read, point, "undo_points", f"{campaign} {number}")

    def keep(self, campaign: str, point: UndoPoint) -> None:
        kind = "secret" if point.secret else "step" if point.is_step else "no-roll"
        row = campaign, point.number, kind, msgspec.msgpack.encode(point)
        self._sql("REPLACE INTO undo_points VALUES (?, ?, ?, ?)", *row)
        if kind in _DEPTHS:
            self._sql(_FORGET_BEYOND_THE_DEPTH, campaign, kind, _DEPTHS[kind])
        else:
            self._sql(_FORGET_THE_RISK_BEFORE, campaign, point.number)

    def drop_points(self, campaign: str) -> None:
        self._sql("DELETE FROM undo_points WHERE campaign = ?", campaign)

    def prune(self, now: float) -> None:
        """A game that has long been over keeps only its campaign and its history."""
        query = (
            "SELECT id FROM campaigns WHERE ended < ?"
            " AND EXISTS (SELECT 1 FROM undo_points WHERE campaign = campaigns.id) LIMIT ?"
        )
        for campaign in self._sql.column(query, now - _END_CAN_BE_UNDONE, _MOST_PRUNED):
            self.drop_points(campaign)

    def correct(self, campaign: str, corrections: Corrections) -> None:
        query = "UPDATE history SET void = ? WHERE campaign = ? AND step = ? AND NOT lasting"
        for void, steps in ((True, corrections.voided), (False, corrections.restored)):
            for step in steps:
                self._sql(query, void, campaign, step)
        for number in corrections.forgotten:
            self._sql("DELETE FROM undo_points WHERE campaign = ? AND number = ?", campaign, number)
        for point in corrections.rewritten:
            self.keep(campaign, point)


def read_whole_point(campaign: str, stored: bytes) -> UndoPoint:
    """Raises if the point, or the game that it holds, is damaged."""
    point = _read_point(stored)
    tables.sound(campaign, _read_campaign(point.before))
    return point


def _entry(number: int, step: int, stored: bytes, void: int) -> Entry | None:
    entry = read_or_skip(_read_entry, stored, "history", number)
    return entry and structs.replace(entry, id=number, step=step, void=bool(void))
