"""Accounts, the people behind them, and the campaigns that those people play in."""

from sd_core.api.model import Person
from sd_core.ports import Account
from sd_core.runtime.store.database import Database
from sd_core.runtime.store.rooms import platform_of


class People:
    """Everyone who has sent the bot a command. A person's `home` is their first account."""

    def __init__(self, sql: Database) -> None:
        self._sql = sql

    def meet(self, account: Account) -> Person:
        """Notes an account that has sent a command, and says who is behind it."""
        row = self._sql(
            "SELECT name, handle, home FROM accounts WHERE id = ?", account.id
        ).fetchone()
        home = row[2] if row else account.id
        if not row or row[:2] != (account.name, account.handle):
            if account.handle:
                self._sql(
                    "UPDATE accounts SET handle = '' WHERE handle = ? AND id LIKE ? || ':%'",
                    account.handle,
                    platform_of(account.id),
                )
            self._sql(
                "REPLACE INTO accounts VALUES (?, ?, ?, ?)",
                account.id,
                account.name,
                account.handle,
                home,
            )
        return Person(home, account.name, account.handle)

    def known(self, account: str) -> Person | None:
        row = self._sql("SELECT home, name, handle FROM accounts WHERE id = ?", account).fetchone()
        return Person(*row) if row else None

    def is_account(self, address: str) -> bool:
        """Whether messages to this address go to a private chat."""
        return self.known(address) is not None

    def home_of(self, account: str) -> str:
        return person.account if (person := self.known(account)) else account

    def with_handle(self, handle: str, platform: str) -> Person | None:
        """On this platform if there is one, else on any."""
        row = self._sql(
            "SELECT home, name, handle FROM accounts WHERE handle = ?"
            " ORDER BY id NOT LIKE ? || ':%'",
            handle,
            platform,
        ).fetchone()
        return Person(*row) if row else None

    def accounts_of(self, home: str) -> list[Account]:
        """Their first account comes first."""
        rows = self._sql(
            "SELECT id, name, handle FROM accounts WHERE home = ? ORDER BY id != home", home
        )
        return [Account(*row) for row in rows] or [Account(home, home)]

    def set_home(self, account: str, home: str) -> None:
        self._sql("UPDATE accounts SET home = ? WHERE id = ?", home, account)

    def campaigns_of(self, home: str) -> list[str]:
        """The one that their direct messages act on comes first."""
        return self._sql.column(
            "SELECT campaign FROM members WHERE account = ? ORDER BY played DESC", home
        )

    def unfinished_campaigns_of(self, home: str) -> list[str]:
        return self._sql.column(
            "SELECT campaign FROM members JOIN campaigns ON campaigns.id = campaign"
            " WHERE account = ? AND phase != 'over' ORDER BY played DESC",
            home,
        )

    def enrol(self, home: str, campaign: str) -> None:
        self._sql("INSERT OR IGNORE INTO members VALUES (?, ?, 0)", home, campaign)

    def leave(self, home: str, campaign: str) -> None:
        self._sql("DELETE FROM members WHERE account = ? AND campaign = ?", home, campaign)

    def played(self, home: str, campaign: str) -> None:
        query = "SELECT campaign, played FROM members WHERE account = ? ORDER BY played DESC"
        latest, played = self._sql(f"{query} LIMIT 1", home).fetchone() or ("", 0)
        if latest != campaign or not played:
            self._sql("REPLACE INTO members VALUES (?, ?, ?)", home, campaign, played + 1)
