"""What is waiting to be sent, in one queue for each room or person."""

import logging
from enum import IntEnum, StrEnum

import msgspec
from msgspec import Struct

from sd_core.ports import Attachment, Button
from sd_core.runtime.keys import new_key
from sd_core.runtime.store.database import Database
from sd_core.text import Text

MOST_WAITING = 5000
_MOST_MERGED = 100

log = logging.getLogger(__name__)


class Rank(IntEnum):
    """Within a queue, the lowest goes first."""

    REPLY = 0
    CARD = 1
    TALK = 2
    SPARE = 3


class Purpose(StrEnum):
    REPLY = "reply"
    CARD = "card"
    """New text and buttons for the message at `ref`."""
    TALK = "talk"
    REVISION = "revision"
    """New text for the talk with this `key`."""
    DELETION = "deletion"
    STORY = "story"
    TIDY = "tidy"
    """The message at `ref` has buttons that are used."""


_RANKS = {Purpose.REPLY: Rank.REPLY, Purpose.CARD: Rank.CARD, Purpose.TIDY: Rank.SPARE}


class Letter(Struct, kw_only=True, omit_defaults=True):
    purpose: Purpose = Purpose.REPLY
    key: str
    """Shared by the copies of one message in different rooms."""
    stamp: str = ""
    """This letter's own, at random."""
    text: Text = ()
    fallback: Text = ()
    """Says in words what could not be done: a revision, a deletion, or replying to a message."""
    private: bool = False
    buttons: list[Button] = []
    common: int = 0
    """How many of the last buttons are anyone's, so that a merged message needs them only once."""
    ref: str = ""
    """The message that it answers or changes."""
    answers: str = ""
    """The key of the message that relayed talk replies to."""
    thread: str = ""
    prompt: str = ""
    """The token of the choice that a reply to it completes."""
    invite: str = ""
    campaign: str = ""
    """The campaign whose roll it tells, or whose story it is."""
    markdown: bool = False
    """The story is wanted as Markdown, not as a page."""
    about: str = ""
    """The campaign whose step wrote it, so that it is forgotten along with that."""
    attachment: Attachment | None = None
    origin: str = ""
    """The platform that has the attachment."""
    unasked: bool = False
    """Its reader is not waiting for it: a tick's news, or an aside on another's move."""
    fleeting: bool = False
    warn: str = ""
    """The ZM's account, to be told if this secret has to wait."""

    @property
    def rank(self) -> Rank:
        return _RANKS.get(self.purpose, Rank.TALK)

    @property
    def has_file(self) -> bool:
        return self.purpose is Purpose.STORY or self.attachment is not None


class Waiting(Struct):
    id: int
    letter: Letter
    seal: int | None
    part: int
    """How many pieces of a long letter have gone."""


_read_letter = msgspec.json.Decoder(Letter).decode


class Outbox:
    def __init__(self, sql: Database) -> None:
        self._sql = sql
        self.stirred: set[str] = set()
        """The addresses with new letters, until a sender has taken note."""
        self.stale_boards: set[str] = set()
        """The rooms whose game has moved, likewise."""
        self._overflowing: set[str] = set()

    def add(self, address: str, letter: Letter) -> None:
        letter.stamp = new_key()
        row = self._sql(
            "INSERT INTO outbox (address, rank, key, letter) VALUES (?, ?, ?, ?)",
            address,
            int(letter.rank),
            letter.key,
            msgspec.json.encode(letter),
        )
        self.stirred.add(address)
        # No queue is longer than the highest id, which spares the count.
        if (row.lastrowid or 0) > MOST_WAITING and self.count(address) > MOST_WAITING:
            self._sql(
                "DELETE FROM outbox WHERE id = (SELECT id FROM outbox"
                " WHERE address = ? AND seal IS NULL ORDER BY rank DESC, id LIMIT 1)",
                address,
            )
            if address not in self._overflowing:
                log.warning("The queue for %s is full: its oldest messages are dropped.", address)
            self._overflowing.add(address)

    def count(self, address: str) -> int:
        return int(self._sql.one("SELECT count(*) FROM outbox WHERE address = ?", address))

    def addresses(self) -> list[str]:
        return self._sql.column("SELECT address FROM outbox GROUP BY address ORDER BY min(id)")

    def first(self, address: str, worst: Rank = Rank.SPARE) -> Waiting | None:
        return next(iter(self._select(address, Rank.REPLY, worst, 1)), None)

    def queue(self, address: str, rank: Rank, most: int = _MOST_MERGED) -> list[Waiting]:
        return self._select(address, rank, rank, most)

    def rewrite(self, waiting: Waiting) -> None:
        self._sql(
            "UPDATE outbox SET rank = ?, seal = ?, part = ?, letter = ? WHERE id = ?",
            int(waiting.letter.rank),
            waiting.seal,
            waiting.part,
            msgspec.json.encode(waiting.letter),
            waiting.id,
        )

    def seal(self, batch: list[Waiting], seal: int | None) -> None:
        for waiting in batch:
            self._sql("UPDATE outbox SET seal = ? WHERE id = ?", seal, waiting.id)

    def remove(self, batch: list[Waiting]) -> None:
        for waiting in batch:
            self._sql("DELETE FROM outbox WHERE id = ?", waiting.id)

    def recall(self, address: str, rank: Rank, key: str) -> None:
        """Takes back the letters of that message whose sending has not begun."""
        self._sql(
            "DELETE FROM outbox WHERE address = ? AND rank = ? AND key = ?"
            " AND seal IS NULL AND NOT part",
            address,
            int(rank),
            key,
        )

    def _select(self, address: str, best: Rank, worst: Rank, most: int) -> list[Waiting]:
        rows = self._sql(
            "SELECT id, letter, seal, part FROM outbox WHERE address = ? AND rank BETWEEN ? AND ?"
            " ORDER BY rank, id LIMIT ?",
            address,
            int(best),
            int(worst),
            most,
        )
        return [Waiting(number, _read_letter(letter), *rest) for number, letter, *rest in rows]
