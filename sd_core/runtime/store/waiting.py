"""Private commands that wait, whole, for their sender to answer a question."""

import msgspec
from msgspec import Struct

from sd_core.api import Call
from sd_core.ports import Message, Press
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table

LIFETIME = 7 * 86_400
MOST_WAITING = 20
"""For one person."""


class WaitingCommand(Struct, omit_defaults=True):
    said: Message | Press
    call: Call | None = None
    """None if it is the message's own text."""
    chooses: bool = False
    """The answer also chooses the campaign for this chat."""
    confirms: bool = False
    """It waits for a yes, and not for a campaign."""
    number: int = 0


_read = msgspec.json.Decoder(WaitingCommand).decode


class WaitingCommands(Table):
    def add(self, command: WaitingCommand, now: float) -> int:
        """Returns its number."""
        row = command.said.sender.id, now + LIFETIME, msgspec.json.encode(command)
        return self._sql("INSERT INTO waiting VALUES (NULL, ?, ?, ?)", *row).lastrowid or 0

    def rewrite(self, command: WaitingCommand) -> None:
        query = "UPDATE waiting SET command = ? WHERE number = ?"
        self._sql(query, msgspec.json.encode(command), command.number)

    def remove(self, number: int) -> None:
        self._sql("DELETE FROM waiting WHERE number = ?", number)

    def of(self, account: str) -> list[WaitingCommand]:
        """Newest first."""
        return self._select("account = ?", account)

    def take_expired(self, now: float) -> list[WaitingCommand]:
        expired = self._select("expires <= ?", now)
        self._sql("DELETE FROM waiting WHERE expires <= ?", now)
        return expired

    def soonest(self) -> float | None:
        expires: float | None = self._sql.one(
            "SELECT min(expires) FROM waiting WHERE expires < 1e300"
        )
        return expires

    def _select(self, condition: str, value: object) -> list[WaitingCommand]:
        query = f"SELECT number, command FROM waiting WHERE {condition} ORDER BY number DESC"
        commands = []
        for number, stored in self._sql(query, value).fetchall():
            if command := read_or_skip(_read, stored, "waiting", number):
                command.number = number
                commands.append(command)
        return commands
