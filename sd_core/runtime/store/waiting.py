"""Commands that wait for their sender: for the answer to a question, or for an edit."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import Call
from sd_core.ports import Account, Edit, Message, Press
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table
from sd_core.runtime.store.messages import address_of

LIFETIME, _TIME_TO_MEND = 7 * 86_400, 86_400
MOST_WAITING = 20
"""Questions to one person."""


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
        """For a private command whose sender is asked a question. Returns its number."""
        return self._insert(command, None, now + LIFETIME)

    def add_refused(self, said: Message, now: float) -> None:
        """It keeps what an edit does not repeat, and nobody's words or name."""
        names = {"sender": Account(said.sender.id, ""), "reply_to_sender": None}
        bare = replace(said, text=(), replied_text=(), quotation=(), **names)
        self._insert(WaitingCommand(bare), said.ref, now + _TIME_TO_MEND)

    def take_mended(self, edit: Edit, now: float) -> Message | None:
        """The message as if it had been sent this way, if it was refused."""
        fitting = "account = ? AND address = ? AND refused = ? AND expires > ?"
        for command in self._select(fitting, edit.sender.id, address_of(edit), edit.ref, now):
            self.remove(command.number)
            assert isinstance(command.said, Message)
            return replace(command.said, sender=edit.sender, room=edit.room, text=edit.text)
        return None

    def forget_refused(self, address: str, account: str) -> None:
        query = "DELETE FROM waiting WHERE account = ? AND address = ? AND refused NOT NULL"
        self._sql(query, account, address)

    def rewrite(self, command: WaitingCommand) -> None:
        query = "UPDATE waiting SET command = ? WHERE number = ?"
        self._sql(query, msgspec.json.encode(command), command.number)

    def remove(self, number: int) -> None:
        self._sql("DELETE FROM waiting WHERE number = ?", number)

    def of(self, account: str) -> list[WaitingCommand]:
        """Those that wait for an answer, newest first."""
        return self._select("account = ? AND refused IS NULL", account)

    def take_expired(self, now: float) -> list[WaitingCommand]:
        expired = self._select("expires <= ? AND refused IS NULL", now)
        self._sql("DELETE FROM waiting WHERE expires <= ?", now)
        return expired

    def soonest(self) -> float | None:
        expires: float | None = self._sql.one(
            "SELECT min(expires) FROM waiting WHERE expires < 1e300 AND refused IS NULL"
        )
        return expires

    def prune(self, now: float) -> None:
        self._sql("DELETE FROM waiting WHERE expires <= ? AND refused NOT NULL", now)

    def _insert(self, command: WaitingCommand, refused: str | None, expires: float) -> int:
        said, stored = command.said, msgspec.json.encode(command)
        row = address_of(said), said.sender.id, refused, expires, stored
        return self._sql("INSERT INTO waiting VALUES (NULL, ?, ?, ?, ?, ?)", *row).lastrowid or 0

    def _select(self, condition: str, *values: object) -> list[WaitingCommand]:
        query = f"SELECT number, command FROM waiting WHERE {condition} ORDER BY number DESC"
        commands = []
        for number, stored in self._sql(query, *values).fetchall():
            if command := read_or_skip(_read, stored, "waiting", number):
                command.number = number
                commands.append(command)
        return commands
