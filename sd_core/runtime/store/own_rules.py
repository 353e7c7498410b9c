"""The texts of the campaigns' own rules and decks. The schema deletes them with their campaign."""

from sd_core.engine.installed.own_rules import id_of
from sd_core.runtime.store.database import Table

_UNUSED = """DELETE FROM own_rules WHERE campaign = ?1
    AND NOT EXISTS (SELECT 1 FROM campaigns WHERE id = ?1 AND instr(document, own_rules.id))
    AND NOT EXISTS (SELECT 1 FROM undo_points
        WHERE campaign = ?1 AND instr(point, CAST(own_rules.id AS BLOB)))"""


class OwnRules(Table):
    def add(self, campaign: str, text: bytes) -> None:
        self._sql("REPLACE INTO own_rules VALUES (?, ?, ?)", campaign, id_of(text), text)

    def text(self, campaign: str, rule: str) -> bytes | None:
        """None if it has been erased, or is damaged."""
        query = "SELECT CAST(content AS BLOB) FROM own_rules WHERE campaign = ? AND id = ?"
        text: bytes | None = self._sql.one(query, campaign, rule)
        return text if text and id_of(text) == rule else None

    def everything(self, campaign: str) -> list[bytes]:
        rules = self._sql.column("SELECT id FROM own_rules WHERE campaign = ?", campaign)
        return list(filter(None, (self.text(campaign, each) for each in rules)))

    def drop_unused(self, campaign: str) -> None:
        """Those that the campaign has not got, and that no `/undo` can bring back."""
        self._sql(_UNUSED, campaign)
