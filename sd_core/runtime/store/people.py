"""Accounts, the people behind them, and the campaigns that those people play in."""

from sd_core.api.model import Person
from sd_core.ports import Account
from sd_core.runtime.store.database import Table
from sd_core.runtime.store.rooms import platform_of


class People(Table):
    """Players, and whoever writes in private. A person's `home` is their first account."""

    def meet(self, account: Account, *, keep: bool = True) -> Person:
        """Says who is behind an account. Without `keep`, one that is not known is not stored."""
        now = account.id, account.name, account.handle
        query = "SELECT home, name = ?2 AND handle = ?3 COLLATE BINARY FROM accounts WHERE id = ?1"
        home, is_current = self._sql(query, *now).fetchone() or (None, False)
        if account.handle and not is_current:
            self._sql(
                "UPDATE accounts SET handle = '' WHERE handle = ? AND id LIKE ? || ':%'",
                account.handle,
                platform_of(account.id),
            )
        if (home or keep) and not is_current:
            self._sql(
                "INSERT INTO accounts VALUES (?1, ?2, ?3, ?1, NULL, NULL, NULL)"
                " ON CONFLICT DO UPDATE SET name = ?2, handle = ?3",
                *now,
            )
        return Person(home or account.id, account.name, account.handle)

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

    def campaigns_of(self, home: str, most: int = -1) -> list[str]:
        """Those that are running come first, and then the latest."""
        return self._sql.column(
            "SELECT campaign FROM members JOIN campaigns ON campaigns.id = campaign"
            " WHERE account = ? ORDER BY running DESC, ended DESC, campaigns.rowid DESC LIMIT ?",
            home,
            most,
        )

    def running_campaigns_of(self, home: str) -> list[str]:
        """Those that are unfinished, and that they are not out of. The oldest comes first."""
        return self._sql.column(
            "SELECT campaign FROM members JOIN campaigns ON campaigns.id = campaign"
            " WHERE account = ? AND running ORDER BY campaigns.rowid",
            home,
        )

    def plays_besides(self, home: str, campaign: str) -> bool:
        """Whether another of theirs is running. It costs the same however many they have."""
        query = "SELECT 1 FROM members INDEXED BY members_running WHERE account = ? AND running"
        return bool(self._sql.one(f"{query} AND campaign != ?", home, campaign))

    def seats_of(self, home: str) -> dict[str, int]:
        """Their id among the players, by campaign."""
        return dict(self._sql("SELECT campaign, player FROM members WHERE account = ?", home))

    def belongs(self, home: str, campaign: str) -> bool:
        query = "SELECT 1 FROM members WHERE account = ? AND campaign = ?"
        return bool(self._sql.one(query, home, campaign))

    def chosen_at(self, account: str) -> str | None:
        return self._sql.text(
            "SELECT chosen FROM accounts JOIN members ON account = home AND campaign = chosen"
            " WHERE id = ?",
            account,
        )

    def choose(self, account: str, campaign: str) -> None:
        self._sql("UPDATE accounts SET chosen = ? WHERE id = ?", campaign, account)

    def zone_of(self, home: str) -> str:
        query = "SELECT zone FROM accounts WHERE home = ? AND zone NOT NULL ORDER BY id != home"
        return self._sql.one(query, home) or ""

    def hides_zone(self, home: str) -> bool:
        query = "SELECT 1 FROM accounts WHERE home = ? AND zone NOT NULL AND hides_zone"
        return bool(self._sql.one(query, home))

    def set_zone(self, home: str, zone: str, *, hidden: bool) -> None:
        query = "UPDATE accounts SET zone = nullif(?, ''), hides_zone = ? WHERE home = ?"
        self._sql(query, zone, hidden, home)

    def prune(self) -> None:
        """Drops those who play nowhere, have set nothing, and have no message in the map."""
        strangers = self._sql.column(
            "SELECT id FROM accounts AS own WHERE id = home AND zone IS NULL"
            " AND NOT EXISTS (SELECT 1 FROM members WHERE account = own.id)"
            " AND NOT EXISTS (SELECT 1 FROM messages WHERE address = own.id)"
            " AND NOT EXISTS (SELECT 1 FROM outbox WHERE address = own.id)"
            " AND NOT EXISTS (SELECT 1 FROM languages WHERE address = own.id AND chosen != '')"
            " AND NOT EXISTS (SELECT 1 FROM accounts WHERE home = own.id AND id != home)"
        )
        for account in strangers:
            self._sql("DELETE FROM accounts WHERE id = ?", account)
            for table in ("languages", "latest_choices", "closed"):
                self._sql(f"DELETE FROM {table} WHERE address = ?", account)
