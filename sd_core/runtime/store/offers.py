"""Choices that have been offered. They are outside the campaign, so `/undo` never revives one."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from sd_core.api import Use
from sd_core.engine.step.replies import Offer, Option
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.database import Table
from sd_core.runtime.system.keys import new_key

LIFETIME = 30 * 86_400
_CONFIRMATION_LIFETIME = 600
_MOST_OFFERS = 200_000


class StoredOffer(Struct, kw_only=True, omit_defaults=True):
    """An offer, and what has been taken of it."""

    secret: str
    """Part of each token, so that none can be guessed."""
    message: str
    """The key of the messages that carry it."""
    options: list[Option]
    expires: float
    topic: str = ""
    confirms: bool = False
    waiting: int = 0
    """The number of the command that waits for it to be answered."""
    spent: bool = False
    withdrawn: bool = False
    """The game spent it by moving on, so its commands may by now do something else."""
    taken: list[tuple[int, str]] = []
    """Each option that a person may take once, with who has."""
    rest: list[str] = []
    """For "More choices": the tokens of the choices that did not fit in the message."""
    number: int = 0
    campaign: str = ""

    def token(self, index: int) -> str:
        return f"{self.number:x}.{self.secret}.{index}"

    def stands(self, index: int) -> bool:
        """Whether anyone could still take this option."""
        return not self.spent and (index, self.options[index].owner) not in self.taken

    def take(self, index: int, account: str, *, only_asked: bool) -> None:
        """A choice that led only to a question leaves the others standing."""
        if self.options[index].use is Use.EACH or only_asked:
            self.taken = [*dict.fromkeys([*self.taken, (index, account)])]
        else:
            self.spent = True


_read_offer = msgspec.json.Decoder(StoredOffer).decode


class Offers(Table):
    """The choices behind every button that is still valid."""

    def make(
        self, offer: Offer, *, campaign: str, message: str, now: float, rest: Sequence[str] = ()
    ) -> StoredOffer:
        stored = StoredOffer(
            rest=list(rest),
            secret=new_key(),
            message=message,
            options=offer.options,
            topic=offer.topic,
            expires=now
            + (_CONFIRMATION_LIFETIME if offer.confirms and not offer.waiting else LIFETIME),
            waiting=offer.waiting,
            confirms=offer.confirms,
            campaign=campaign,
        )
        row = self._sql(
            "INSERT INTO offers VALUES (NULL, ?, ?, ?, ?)",
            campaign,
            offer.topic or None,
            now,
            msgspec.json.encode(stored),
        )
        stored.number = row.lastrowid or 0
        return stored

    def find(self, token: str) -> tuple[StoredOffer, int] | None:
        """The offer and the option's index. A token comes from a client, and may be anything."""
        try:
            number, secret, index = token.split(".")
            offer, chosen = self._load(int(number[:12], 16)), int(index)
        except ValueError:
            return None
        if not offer or offer.secret != secret or not 0 <= chosen < len(offer.options):
            return None
        return offer, chosen

    def save(self, offer: StoredOffer) -> None:
        """One that is spent loses its topic, so that `withdraw` does not read it again."""
        self._sql(
            "UPDATE offers SET offer = ?, topic = CASE WHEN ? THEN NULL ELSE topic END"
            " WHERE number = ?",
            msgspec.json.encode(offer),
            offer.spent,
            offer.number,
        )

    def withdraw(self, campaign: str, topic: str) -> list[StoredOffer]:
        """Spends the offers of that topic, and returns them."""
        query = "SELECT number, offer FROM offers WHERE campaign = ? AND topic = ?"
        rows = self._sql(query, campaign, topic).fetchall()
        offers = [offer for row in rows if (offer := _offer(*row))]
        for offer in offers:
            offer.spent = offer.withdrawn = True
            self.save(offer)
        return offers

    def prune(self, now: float) -> None:
        self._sql.prune("offers", "number", "made", before=now - LIFETIME, keep=_MOST_OFFERS)

    def _load(self, number: int) -> StoredOffer | None:
        stored = self._sql.one("SELECT offer FROM offers WHERE number = ?", number)
        return _offer(number, stored) if stored else None


def _offer(number: int, stored: bytes) -> StoredOffer | None:
    if offer := read_or_skip(_read_offer, stored, "offers", number):
        offer.number = number
    return offer
