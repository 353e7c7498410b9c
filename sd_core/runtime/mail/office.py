"""The bookkeeping around each attempt to send: sealing a batch, and noting how it went."""

import logging

from sd_core.api import phrase
from sd_core.ports import File, Limits
from sd_core.runtime.bridge.relay import left_behind
from sd_core.runtime.keys import new_key
from sd_core.runtime.mail.packing import Action, Delivery, Packer
from sd_core.runtime.mail.turnstile import Urgency
from sd_core.runtime.referee import Referee
from sd_core.runtime.store.messages import Copy, Form
from sd_core.runtime.store.outbox import MOST_WAITING, Letter, Purpose, Rank, Waiting

log = logging.getLogger(__name__)


class PostOffice:
    """Its commits do not wait for the disk: a power cut can repeat a message, but not lose one."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._store = referee, referee.store

    def first(self, address: str, worst: Rank = Rank.SPARE) -> Waiting | None:
        if self._store.rooms.is_closed(address):
            return None
        return self._store.outbox.first(address, worst)

    def urgency(self, address: str, first: Waiting | None) -> Urgency:
        """An answer hurries the news before it along, since a room's replies keep their order."""
        if not first or first.letter.rank is Rank.SPARE:
            return Urgency.SPARE
        if first.letter.rank is Rank.TALK:
            return Urgency.TALK
        outbox = self._store.outbox
        only_news = first.letter.unasked and all(
            each.letter.unasked
            for rank in (Rank.REPLY, Rank.CARD)
            for each in outbox.queue(address, rank)
        )
        return Urgency.NEWS if only_news else Urgency.ANSWER

    def seal(self, address: str, rank: Rank, limits: Limits, file: File | None) -> Delivery:
        delivery = Packer(self._store, address, limits).pack(rank, file)
        if delivery.first_attempt:
            with self._store.transaction(durable=False):
                self._store.outbox.seal(delivery.batch, delivery.batch[0].id)
        return delivery

    def unseal(self, delivery: Delivery) -> None:
        """Lets the batch grow again, if it is certain that it has never arrived."""
        if delivery.first_attempt:
            with self._store.transaction(durable=False):
                self._store.outbox.seal(delivery.batch, None)

    def delivered(self, delivery: Delivery, ref: str) -> None:
        store, head = self._store, delivery.batch[0]
        with store.transaction(durable=False):
            if delivery.action is Action.DELETE:
                # The letter stays, until no piece of its message is left.
                store.messages.forget(delivery.parcel.to, delivery.ref)
                return
            if delivery.action is Action.SEND or head.letter.purpose is Purpose.CARD:
                self._map(delivery, ref)
            if delivery.more:
                store.outbox.rewrite(Waiting(head.id, head.letter, head.id, head.part + 1))
            else:
                store.outbox.remove(delivery.batch)

    def undeliverable(self, delivery: Delivery, error: Exception) -> None:
        log.warning("A message for %s is given up: %s", delivery.parcel.to, error)
        head = delivery.batch[0]
        if delivery.parcel.file:
            self.without_file(head, "cannot_cross")
            return
        with self._store.transaction(durable=False):
            if delivery.action in (Action.EDIT, Action.DELETE):
                # What cannot be changed in place is said in a line of its own.
                letter = head.letter
                letter.purpose = Purpose.REPLY if letter.purpose is Purpose.CARD else Purpose.TALK
                letter.text, letter.ref = letter.fallback or letter.text, ""
                self._store.outbox.rewrite(Waiting(head.id, letter, None, 0))
            else:
                self._store.outbox.remove(delivery.batch)

    def without_file(self, waiting: Waiting, why: str) -> None:
        letter, present = waiting.letter, self._referee.config.library.present
        if letter.attachment:
            letter.text += present(left_behind(letter.attachment, why))
        else:
            letter.text = present(phrase("story.failed", campaign=letter.campaign))
        letter.purpose, letter.attachment, letter.campaign = Purpose.TALK, None, ""
        letter.stamp = new_key()
        with self._store.transaction(durable=False):
            self._store.outbox.rewrite(Waiting(waiting.id, letter, None, 0))

    def unreachable(self, delivery: Delivery) -> None:
        """The queue waits, and the ZM hears in private of each secret in it."""
        store, address = self._store, delivery.parcel.to
        self.unseal(delivery)
        with store.transaction():
            self._referee.close(address)
            queue = store.outbox.queue(address, Rank.REPLY, MOST_WAITING)
            store.outbox.remove([w for w in queue if w.letter.fleeting and not w.seal][:-1])
            for waiting in queue:
                if (zm := waiting.letter.warn) and not waiting.letter.fleeting:
                    waiting.letter.warn = ""
                    store.outbox.rewrite(waiting)
                    self._warn(zm, address)

    def _warn(self, zm: str, address: str) -> None:
        people = self._store.people
        name = person.name if (person := people.known(address)) else address
        text = self._referee.config.library.present(phrase("secret.waits", name=name))
        for account in people.accounts_of(zm):
            self._store.outbox.add(account.id, Letter(key=new_key(), text=text, private=True))

    def _map(self, delivery: Delivery, ref: str) -> None:
        parcel, batch = delivery.parcel, delivery.batch
        corrects = batch[0].letter.purpose is Purpose.REVISION
        whole = not (delivery.more or batch[0].part or parcel.file or corrects)
        for waiting in batch:
            letter = waiting.letter
            if letter.purpose is Purpose.DELETION:
                continue
            copy = Copy(
                address=parcel.to,
                ref=ref,
                key=letter.key,
                form=Form.MERGED if batch[1:] else Form.WHOLE if whole else Form.PIECE,
                private=parcel.private,
                buttons=parcel.buttons,
                prompt=letter.prompt,
                roll_in=next(
                    (
                        each.letter.campaign
                        for each in batch
                        if each.letter.rank is Rank.REPLY and each.letter.campaign
                    ),
                    "",
                ),
            )
            self._store.messages.add(copy, self._referee.clock.now())
