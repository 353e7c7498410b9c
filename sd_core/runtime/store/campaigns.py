"""Each campaign is a TinyDB database, kept in one row so that it commits with all the rest."""

from msgspec import Struct, field

from sd_core.api import Campaign
from sd_core.runtime.store.database import Database
from sd_core.runtime.store.tables import Document, campaign_of

_MOST_KEPT_DECODED = 64


class DamagedCampaign(Exception):
    """Its argument is the campaign's id."""


class StoredCampaign(Struct):
    """A campaign beside what its row holds, so that only what differs is written."""

    campaign: Campaign
    steps: int = 0
    """The number of its latest step."""
    due: float | None = None
    document: Document = field(default_factory=Document)


class Campaigns:
    def __init__(self, sql: Database) -> None:
        self._sql = sql
        self._recent: dict[str, Document] = {}
        """It spares the decoding alone: each is used only while its row holds the same bytes."""

    def load(self, campaign: str) -> StoredCampaign | None:
        """The row is read every time, and the campaign is the caller's own."""
        query = "SELECT document, steps, due FROM campaigns WHERE id = ?"
        if not (row := self._sql(query, campaign).fetchone()):
            return None
        encoded, steps, due = row
        document = self._recent.get(campaign)
        try:
            if not document or document.encoded != encoded:
                document = Document.decode(encoded)
            return StoredCampaign(campaign_of(document.rows), steps, due, document)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamagedCampaign(campaign) from error

    def save(
        self, stored: StoredCampaign, *, due: float | None, now: float, stepped: bool = False
    ) -> None:
        """Nothing is written, not even `due`, unless it has changed or taken a step."""
        campaign = stored.campaign
        stored.steps += stepped
        revised = stored.document.revised(campaign)
        stored.document = revised or stored.document
        self._keep_decoded(campaign.id, stored.document)
        if revised:
            self._sql(
                "INSERT INTO campaigns VALUES (?, ?, ?, ?, NULL, NULL, ?) ON CONFLICT DO UPDATE"
                " SET title = ?2, phase = ?3, steps = ?4, document = ?5",
                campaign.id,
                campaign.title,
                campaign.phase.value,
                stored.steps,
                revised.encoded,
            )
        elif stepped:
            self._sql("UPDATE campaigns SET steps = ? WHERE id = ?", stored.steps, campaign.id)
        else:
            return
        if due != stored.due:
            stored.due = due
            self.set_deadline(campaign.id, due, now)

    def has(self, campaign: str) -> bool:
        return bool(self._sql.one("SELECT 1 FROM campaigns WHERE id = ?", campaign))

    def listing(self) -> list[tuple[str, str, str]]:
        """Each one's id, title and phase, oldest first."""
        return self._sql("SELECT id, title, phase FROM campaigns ORDER BY rowid").fetchall()

    def soonest(self) -> tuple[float, str] | None:
        row: tuple[float, str] | None = self._sql(
            "SELECT due, id FROM campaigns WHERE due IS NOT NULL ORDER BY due LIMIT 1"
        ).fetchone()
        return row

    def set_after(self, now: float) -> list[str]:
        """Those with a deadline that was set by a clock ahead of this one."""
        query = "SELECT id FROM campaigns WHERE due IS NOT NULL AND due_set > ?"
        return self._sql.column(query, now)

    def set_deadline(self, campaign: str, due: float | None, now: float) -> None:
        self._sql("UPDATE campaigns SET due = ?, due_set = ? WHERE id = ?", due, now, campaign)

    def _keep_decoded(self, campaign: str, document: Document) -> None:
        self._recent.pop(campaign, None)
        self._recent[campaign] = document
        if len(self._recent) > _MOST_KEPT_DECODED:
            del self._recent[next(iter(self._recent))]
