"""Where a campaign's players stand with its rooms. Nothing is kept of anyone else."""

from collections.abc import Collection

from sd_core.ports import Standing
from sd_core.runtime.store.database import Table


class Presence(Table):
    """What the bot has seen, been told, or asked."""

    def note(self, campaign: str, account: str, room: str, standing: Standing) -> bool:
        """Whether that is news, about one of its players."""
        changed = self._sql(
            "INSERT INTO presence SELECT ?1, ?2, ?3, ?4 FROM accounts"
            " JOIN members ON account = home AND campaign = ?1 WHERE id = ?2"
            " ON CONFLICT DO UPDATE SET standing = ?4 WHERE standing != ?4",
            campaign,
            account,
            room,
            standing.value,
        )
        return bool(changed.rowcount)

    def at(self, campaign: str, account: str, room: str) -> str | None:
        query = "SELECT standing FROM presence WHERE campaign = ? AND account = ? AND room = ?"
        return self._sql.text(query, campaign, account, room)

    def has_left(self, campaign: str, home: str, rooms: Collection[str]) -> bool:
        """Whether they are in none of these. Someone of whom nothing is known has not left."""
        known = self._sql(
            "SELECT room, standing FROM presence WHERE campaign = ?"
            " AND account IN (SELECT id FROM accounts WHERE home = ?)",
            campaign,
            home,
        ).fetchall()
        is_present = any(room in rooms and each == Standing.PRESENT for room, each in known)
        return bool(known) and not is_present

    def rooms_of(self, home: str) -> list[tuple[str, str]]:
        """Each campaign of theirs that is played in a group, with each of its rooms."""
        return self._sql(
            "SELECT campaign, id FROM members JOIN rooms USING (campaign)"
            " WHERE account = ? AND id NOT IN (SELECT id FROM accounts)",
            home,
        ).fetchall()
