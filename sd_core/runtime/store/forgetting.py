"""Deletes a campaign from every table, and then from the file's free pages and its log."""

from sd_core.runtime.store.database import Database

_ROOMS = "(SELECT id FROM rooms WHERE campaign = ?1)"
_LEAVING = (
    "(SELECT id FROM accounts WHERE home IN (SELECT account FROM members WHERE campaign = ?1)"
    " AND home NOT IN (SELECT account FROM members WHERE campaign != ?1))"
)
"""The accounts of those who play in no other campaign."""
_ADDRESSED = f"address IN {_ROOMS} OR address IN {_LEAVING}"


def _field(column: str, name: str) -> str:
    """It gives null for a damaged row, so that a damaged campaign can be forgotten too."""
    text = f"CAST({column} AS TEXT)"
    return f"iif(json_valid({text}), json_extract({text}, '$.{name}'), NULL)"


_TRACES = {
    "outbox": f"{_ADDRESSED} OR {_field('letter', 'campaign')} = ?1",
    "messages": f"{_ADDRESSED} OR {_field('copy', 'roll_in')} = ?1"
    f" OR key IN (SELECT {_field('offer', 'message')} FROM offers WHERE campaign = ?1)",
    "held": _ADDRESSED,
    "closed": _ADDRESSED,
    "questions": _ADDRESSED,
    "latest_choices": _ADDRESSED,
    "languages": _ADDRESSED,
    "adapter_state": f"EXISTS (SELECT 1 FROM {_ROOMS} WHERE substr(key, -length(id)) = id)",
    "accounts": f"id IN {_LEAVING}",
    "codes": "subject = ?1",
    "offers": "campaign = ?1",
    "members": "campaign = ?1",
    "rooms": "campaign = ?1",
    "undo_points": "campaign = ?1",
    "history": "campaign = ?1",
    "campaigns": "id = ?1",
}
"""The order matters: the earlier conditions read the later tables."""


def forget(sql: Database, campaign: str) -> None:
    with sql.transaction():
        for table, condition in _TRACES.items():
            sql(f"DELETE FROM {table} WHERE {condition}", campaign)
    sql("VACUUM")
    sql("PRAGMA wal_checkpoint(TRUNCATE)")
