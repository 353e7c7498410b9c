"""What the bot has just asked, so that a plain answer or a bare number can be understood."""

from sd_core.runtime.store.database import Table

LIFETIME = 5 * 60


class Questions(Table):
    """At most one open question for each person at each address."""

    def ask_for_words(self, address: str, account: str, token: str, now: float) -> None:
        query = "REPLACE INTO questions VALUES (?, ?, ?, ?)"
        self._sql(query, address, account, now + LIFETIME, token)

    def awaited_words(self, address: str, account: str, now: float) -> str | None:
        """The token of the choice that this person's next message completes."""
        query = "SELECT token FROM questions WHERE address = ? AND account = ? AND expires > ?"
        return self._sql.text(query, address, account, now)

    def close(self, address: str, account: str) -> None:
        self._sql("DELETE FROM questions WHERE address = ? AND account = ?", address, account)

    def latest_choices(self, address: str) -> str | None:
        """The ref of the bot's message with choices, if a bare number there means one of them."""
        return self._sql.text("SELECT ref FROM latest_choices WHERE address = ?", address)

    def set_latest_choices(self, address: str, ref: str | None) -> None:
        if ref:
            self._sql("REPLACE INTO latest_choices VALUES (?, ?)", address, ref)
        else:
            self._sql("DELETE FROM latest_choices WHERE address = ?", address)

    def prune(self, now: float) -> None:
        self._sql("DELETE FROM questions WHERE expires <= ?", now)
