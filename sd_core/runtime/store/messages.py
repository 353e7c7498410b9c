"""The map of sent and relayed messages, so that a reply, an edit or a press finds its message."""

from enum import StrEnum

import msgspec
from msgspec import Struct

from sd_core.ports import Button, Edit, Message, Press
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table

LIFETIME = 30 * 86_400
REACTIONS_TO = "reactions to "
"""Before a message's key, it makes the key that all reactions to that message share."""
_MOST_MESSAGES = 1_000_000


def address_of(said: Message | Press | Edit) -> str:
    """Where an answer goes."""
    return said.room.id if said.room else said.sender.id


def source_at(address: str, ref: str) -> str:
    """Names one message among those of all rooms. See `Entry.source`."""
    return f"{address} {ref}"


def source_of(said: Message | Press | None) -> str:
    return source_at(address_of(said), said.ref) if isinstance(said, Message) else ""


class Form(StrEnum):
    ORIGINAL = "original"
    """A person's own message."""
    WHOLE = "whole"
    PIECE = "piece"
    """One part of a long message, a file, or a correction."""
    MERGED = "merged"
    REACTION = "reaction"
    UNKEPT = "unkept"
    """A player's talk, which `/keep` may yet want. Its `ref` and `key` are its source."""


class Copy(Struct, kw_only=True, omit_defaults=True):
    """One message at one address."""

    address: str
    ref: str
    key: str
    form: Form
    private: bool = False
    buttons: tuple[Button, ...] = ()
    prompt: str = ""
    campaign: str = ""
    """The one that it is about."""
    is_roll: bool = False
    roller: int | None = None
    source: str = ""
    """The message that it relays or answers."""
    author: str = ""
    """The account behind an original or a reaction."""
    author_name: str = ""
    thread: str = ""
    emoji: str = ""
    fixed: bool = False
    """It repeats nobody's words, so no edit or deletion changes it."""
    step: int = 0
    """For unkept talk, the campaign's latest step at the time."""


_read_copy = msgspec.json.Decoder(Copy).decode


class Messages(Table):
    """Where each message went. It holds no text."""

    def add(self, copy: Copy, now: float) -> None:
        self._sql(
            "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)",
            copy.address,
            copy.ref,
            copy.key,
            now,
            msgspec.json.encode(copy),
        )

    def at(self, address: str, ref: str) -> Copy | None:
        """For a merged message, the copy of its last part."""
        query = "SELECT id, copy FROM messages WHERE address = ? AND ref = ? ORDER BY id DESC"
        return next(iter(self._select(f"{query} LIMIT 1", address, ref)), None)

    def copies(self, key: str, address: str | None = None) -> list[Copy]:
        copies = self._select("SELECT id, copy FROM messages WHERE key = ? ORDER BY id", key)
        return [copy for copy in copies if address in (None, copy.address)]

    def note_unkept(self, said: Message, campaign: str, step: int, now: float) -> None:
        address, key = address_of(said), source_of(said)
        copy = Copy(
            address=address, ref=key, key=key, form=Form.UNKEPT, campaign=campaign, step=step
        )
        self.add(copy, now)

    def place_of(self, source: str, campaign: str) -> tuple[int, int] | None:
        """See `Narrated.place`."""
        for number, row in self._sql("SELECT id, copy FROM messages WHERE key = ?", source):
            copy = read_or_skip(_read_copy, row, "messages", number)
            if copy and copy.form is Form.UNKEPT and copy.campaign == campaign:
                return copy.step, number
        return None

    def _select(self, query: str, *values: str) -> list[Copy]:
        rows = self._sql(query, *values)
        return [copy for n, row in rows if (copy := read_or_skip(_read_copy, row, "messages", n))]

    def forget(self, address: str, ref: str) -> None:
        self._sql("DELETE FROM messages WHERE address = ? AND ref = ?", address, ref)

    def prune(self, now: float) -> None:
        self._sql.prune("messages", "id", "at", before=now - LIFETIME, keep=_MOST_MESSAGES)
