"""The language that each room and person reads."""

from collections.abc import Callable

from sd_core.runtime.store.database import Table


class Languages(Table):
    """Codes as they were given. An empty one stands for the bot's default."""

    def choose(self, address: str, code: str) -> None:
        self._set(address, "chosen", code)

    def note_client(self, account: str, tag: str) -> None:
        self._set(account, "client", tag)

    def note_room(self, home: str, room: str) -> None:
        """Of a campaign's several rooms, this is the one that the person plays in."""
        self._set(home, "room", room)

    def at(self, address: str, campaign: str, installed: Callable[[str], str | None]) -> str:
        """A private chat follows the person's choice, then their client, then their room.

        `installed` gives the code for a client's tag, if there is such a language.
        """
        if chosen := self._chosen(address):
            return chosen
        home = self._sql.one("SELECT home FROM accounts WHERE id = ?", address)
        client = self._sql.one("SELECT client FROM languages WHERE address = ?", address)
        own = (home and self._chosen(home)) or (client and installed(client))
        if own or not home:
            return own or ""
        room = self._room_of(home, campaign, address)
        return self._chosen(room) if room else ""

    def _chosen(self, address: str) -> str:
        """A topic that has chosen none follows its group."""
        return (
            self._sql.text(
                "SELECT chosen FROM languages WHERE address IN (?, ?) AND chosen != ''"
                " ORDER BY address DESC",
                address,
                address.rpartition("/")[0],
            )
            or ""
        )

    def _room_of(self, home: str, campaign: str, address: str) -> str | None:
        return self._sql.text(
            "SELECT id FROM rooms WHERE campaign = coalesce(nullif(?2, ''),"
            " (SELECT chosen FROM accounts WHERE id = ?3),"
            " (SELECT campaign FROM members WHERE account = ?1 ORDER BY running DESC))"
            " ORDER BY id IS NOT (SELECT room FROM languages WHERE address = ?1), linked",
            home,
            campaign,
            address,
        )

    def _set(self, address: str, column: str, value: str) -> None:
        self._sql(
            f"INSERT INTO languages (address, {column}) VALUES (?1, ?2)"
            f" ON CONFLICT DO UPDATE SET {column} = ?2 WHERE {column} != ?2",
            address,
            value,
        )
