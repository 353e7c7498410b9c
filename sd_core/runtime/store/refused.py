"""Commands that were unknown or refused. For a while, editing one runs it."""

from msgspec.structs import replace

from sd_core.ports import Message
from sd_core.runtime.store.database import Table
from sd_core.runtime.store.messages import address_of

LIFETIME = 86_400


class RefusedCommands(Table):
    """It keeps what an edit does not repeat, and none of the words."""

    def add(self, said: Message, now: float) -> None:
        row = address_of(said), said.sender.id, said.ref, said.reply_to, said.admin, now + LIFETIME
        self._sql("REPLACE INTO refused VALUES (?, ?, ?, ?, ?, ?)", *row)

    def take(self, edited: Message, now: float) -> Message | None:
        """The message as if it had been sent this way, if it was refused."""
        rows = self._sql(
            "DELETE FROM refused WHERE address = ? AND account = ? AND ref = ? AND expires > ?"
            " RETURNING reply_to, admin",
            address_of(edited),
            edited.sender.id,
            edited.ref,
            now,
        ).fetchall()
        return replace(edited, reply_to=rows[0][0], admin=bool(rows[0][1])) if rows else None

    def forget(self, address: str, account: str) -> None:
        self._sql("DELETE FROM refused WHERE address = ? AND account = ?", address, account)

    def prune(self, now: float) -> None:
        self._sql("DELETE FROM refused WHERE expires <= ?", now)
