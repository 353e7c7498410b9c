"""Each campaign is a TinyDB database, kept in one row so that it commits with all the rest."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from sd_core.api import Campaign, Phase
from sd_core.config.problem import Problem
from sd_core.runtime.store import tables
from sd_core.runtime.store.damage import UNREADABLE, report
from sd_core.runtime.store.database import Table


class DamagedCampaign(Exception):
    """Its argument is the campaign's id."""


class StoredCampaign(Struct):
    """A campaign, and what its row holds now, so that only a change is written."""

    campaign: Campaign
    steps: int = 0
    """The number of its latest step."""
    due: float | None = None
    as_stored: bytes = b""
    members: list[tuple[str, int, bool]] = []


class Campaigns(Table):
    """The state of every campaign, and its next deadline."""

    def load(self, campaign: str) -> StoredCampaign | None:
        """The row is read every time, so the caller may change the campaign."""
        query = "SELECT CAST(document AS BLOB), steps, due FROM campaigns WHERE id = ?"
        if not (row := self._sql(query, campaign).fetchone()):
            return None
        document, steps, due = row
        try:
            state = tables.decode_sound(campaign, document)
            steps = msgspec.convert(steps, int)
        except UNREADABLE as error:
            report("campaigns", campaign)
            raise DamagedCampaign(campaign) from error
        return StoredCampaign(state, steps, due, msgspec.json.encode(state), _members(state))

    def readable(self, campaigns: Iterable[str]) -> Iterator[StoredCampaign]:
        """Without those that are gone or damaged."""
        for campaign in campaigns:
            with suppress(DamagedCampaign):
                if stored := self.load(campaign):
                    yield stored

    def save(
        self, stored: StoredCampaign, *, due: float | None, now: float, stepped: bool = False
    ) -> None:
        """Nothing is written, not even `due`, unless the campaign has changed or taken a step."""
        campaign = stored.campaign
        stored.steps += stepped
        if (encoded := msgspec.json.encode(campaign)) != stored.as_stored:
            stored.as_stored = encoded
            self._sql(
                "INSERT INTO campaigns VALUES (?, ?, ?, ?, NULL, NULL, ?, NULL)"
                " ON CONFLICT DO UPDATE SET title = ?2, phase = ?3, steps = ?4, document = ?5",
                campaign.id,
                campaign.title,
                campaign.phase.value,
                stored.steps,
                tables.encode(campaign),
            )
            self._index(stored, now)
        elif stepped:
            self._sql("UPDATE campaigns SET steps = ? WHERE id = ?", stored.steps, campaign.id)
        else:
            return
        if due != stored.due:
            stored.due = due
            self.set_deadline(campaign.id, due, now)

    def _index(self, stored: StoredCampaign, now: float) -> None:
        """Keeps what is looked up without loading it: its end, and who belongs to it."""
        campaign = stored.campaign
        if (members := _members(campaign)) != stored.members:
            stored.members = members
            self._sql("DELETE FROM members WHERE campaign = ?", campaign.id)
            for member in members:
                self._sql("REPLACE INTO members VALUES (?2, ?1, ?3, ?4)", campaign.id, *member)
        elif campaign.phase is not Phase.OVER:
            return
        ended = "iif(phase = 'over', coalesce(ended, ?), NULL)"
        self._sql(f"UPDATE campaigns SET ended = {ended} WHERE id = ?", now, campaign.id)

    def has(self, campaign: str) -> bool:
        return bool(self._sql.one("SELECT 1 FROM campaigns WHERE id = ?", campaign))

    def listing(self) -> list[tuple[str, str, str]]:
        """Each one's id, title and phase, oldest first."""
        return self._sql("SELECT id, title, phase FROM campaigns ORDER BY rowid").fetchall()

    def soonest(self) -> tuple[float, str] | None:
        """A damaged deadline is no number, and SQLite sorts it after all numbers."""
        row: tuple[float, str] | None = self._sql(
            "SELECT due, id FROM campaigns WHERE due < 1e300 ORDER BY due LIMIT 1"
        ).fetchone()
        return row

    def set_after(self, now: float) -> list[str]:
        """The campaigns whose deadline was set later than now: the system clock has gone back."""
        query = "SELECT id FROM campaigns WHERE due IS NOT NULL AND due_set > ?"
        return self._sql.column(query, now)

    def set_deadline(self, campaign: str, due: float | None, now: float) -> None:
        self._sql("UPDATE campaigns SET due = ?, due_set = ? WHERE id = ?", due, now, campaign)


def _members(campaign: Campaign) -> list[tuple[str, int, bool]]:
    return [
        (player.account, player.id, not (player.is_out or campaign.phase is Phase.OVER))
        for player in campaign.players
        if not player.is_forgotten
    ]


def no_such(campaign: str) -> Problem:
    return Problem(f'There is no campaign "{campaign}". `shotgun-diaries campaigns` lists them.')
