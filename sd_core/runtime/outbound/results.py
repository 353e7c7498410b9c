"""Updates the outbox around each attempt to send: before it, and for each way that it can end."""

import logging
from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from sd_core.api import phrase
from sd_core.engine.installed.registry import Registry
from sd_core.ports import File, Limits, Text, TopicClosed, Uninvited, Unreachable, stacked
from sd_core.runtime.outbound.attachments import left_behind
from sd_core.runtime.outbound.batching import Action, Batcher, Delivery, Lines
from sd_core.runtime.outbound.open_lists import OpenLists
from sd_core.runtime.outbound.render import Renderer, notify
from sd_core.runtime.outbound.scheduler import Urgency
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.messages import Copy, Form
from sd_core.runtime.store.outbox import MOST_WAITING, Waiting
from sd_core.runtime.store.outbox_items import (
    Item,
    QueuedCard,
    QueuedDeletion,
    QueuedEdit,
    QueuedFile,
    QueuedPing,
    QueuedReply,
    QueuedTalk,
    Rank,
    has_file,
)
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key

_MOST_MERGED = 1000
"""Messages whose lines are remembered."""

log = logging.getLogger(__name__)


class Results:
    """The store, as a sender uses it.

    Its commits do not wait for the disk. So a power cut can repeat a message, but not lose one.
    """

    def __init__(self, store: Store, registry: Registry) -> None:
        self._store, self.registry = store, registry
        self._merged: dict[tuple[str, str], Lines] = {}
        """Only in memory, since talk that has been delivered is not stored."""

    def first(self, address: str) -> Waiting | None:
        """A reply lets the post that caused it pass, unless that must wait for a file."""
        outbox = self._store.outbox
        if self._store.rooms.is_closed(address) or not (first := outbox.first(address)):
            return None
        if first.item.rank is Rank.REPLY and first.item.source:
            talk = outbox.queue(address, Rank.TALK)
            ready = takewhile(lambda item: not has_file(item), (each.item for each in talk))
            if first.item.source in (item.source for item in ready if isinstance(item, QueuedTalk)):
                return talk[0]
        return first

    def urgency(self, address: str, first: Waiting | None) -> Urgency:
        """A room's replies keep their order. So news is urgent if an answer waits behind it."""
        if not first or first.item.rank is Rank.SPARE:
            return Urgency.SPARE
        if first.item.rank is Rank.TALK:
            return Urgency.TALK
        outbox = self._store.outbox
        only_news = _is_news(first.item) and all(
            _is_news(each.item)
            for rank in (Rank.REPLY, Rank.CARD)
            for each in outbox.queue(address, rank)
        )
        return Urgency.NEWS if only_news else Urgency.ANSWER

    def seal(self, address: str, rank: Rank, limits: Limits, file: File | None) -> Delivery:
        """Fixes which items make the next message, so that a retry sends the same one."""
        batcher = Batcher(self._store, address, limits, self.registry, self._merged)
        delivery = batcher.next_delivery(rank, file)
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
        store, head, parcel = self._store, delivery.batch[0], delivery.parcel
        self._remember_lines(parcel.to, ref, delivery.lines)
        with store.transaction(durable=False):
            if delivery.action is Action.DELETE:
                # The item stays until every piece of its message is deleted.
                store.messages.forget(parcel.to, delivery.ref)
                return
            if delivery.action is Action.SEND or isinstance(head.item, QueuedCard):
                self._record_copies(delivery, ref)
            if delivery.action is Action.SEND:
                store.outbox.last_said.pop(parcel.to, None)
                self._note_choices(delivery, ref)
            if delivery.more:
                store.outbox.rewrite(Waiting(head.id, head.item, head.id, head.part + 1))
            else:
                store.outbox.remove(delivery.batch)

    def undeliverable(self, delivery: Delivery, error: Exception) -> None:
        address, head = delivery.parcel.to, delivery.batch[0]
        log.warning("A message for %s is given up: %s", address, error)
        if delivery.parcel.file:
            self.without_file(address, head, "cannot_cross")
        elif delivery.action in (Action.EDIT, Action.DELETE):
            self._exchange(head, _next_best(head.item, delivery.action))
        else:
            with self._store.transaction(durable=False):
                self._tell_the_zm(address, delivery.batch, "secret.lost")
                self._store.outbox.remove(delivery.batch)

    def without_file(self, address: str, waiting: Waiting, why: str) -> None:
        """Replaces an item that has a file with one that says why the file is missing."""
        old, text = waiting.item, Renderer(self._store, self.registry, address).text
        if old.picture:
            note = text(phrase("file.picture_missing"))
            self._exchange(waiting, replace(old, text=stacked(old.text, note), picture=None))
        elif isinstance(old, QueuedTalk) and old.attachment:
            note = text(left_behind(old.attachment, why))
            self._exchange(waiting, replace(old, text=old.text + note, attachment=None))
        else:
            name = old.name if isinstance(old, QueuedFile) else ""
            key = {"story": "story.failed", "trial": "trial.failed"}.get(name, "file.failed")
            self.tell_instead(waiting, text(phrase(key, campaign=old.campaign)))

    def tell_instead(self, waiting: Waiting, text: Text) -> None:
        old = waiting.item
        new = QueuedTalk(text=text, private=old.private, thread=old.thread, campaign=old.campaign)
        self._exchange(waiting, new)

    def unreachable(self, delivery: Delivery, cause: Unreachable) -> None:
        """The queue waits. Of the replies in it that have only choices, the latest is enough."""
        store, address = self._store, delivery.parcel.to
        own = f"{platform_of(address)}.secret_waits"
        has_own = own in self.registry.present.catalogue and not isinstance(cause, Uninvited)
        self.unseal(delivery)
        with store.transaction():
            alone = isinstance(cause, TopicClosed)
            deadlines.close_address(store, self.registry, address, alone=alone)
            queue = store.outbox.queue(address, Rank.REPLY, MOST_WAITING)
            self._tell_the_zm(address, queue, own if has_own else "secret.waits")
            choices = [w for w in queue if isinstance(w.item, QueuedReply) and w.item.only_choices]
            store.outbox.remove([waiting for waiting in choices if not waiting.seal][:-1])

    def held_up(self, address: str) -> None:
        """For a private chat that keeps failing, as when its reader has no device to decrypt on."""
        with self._store.transaction(durable=False):
            self._tell_the_zm(address, self._store.outbox.queue(address, Rank.REPLY), "secret.late")

    def _exchange(self, waiting: Waiting, item: Item) -> None:
        """The new item takes the old one's place in the queue, and makes other parcels."""
        with self._store.transaction(durable=False):
            self._store.outbox.rewrite(Waiting(waiting.id, replace(item, stamp=new_key()), None, 0))

    def _tell_the_zm(self, address: str, queue: Sequence[Waiting], key: str) -> None:
        """In private, and once for each secret."""
        store = self._store
        for waiting in queue:
            item = waiting.item
            if isinstance(item, QueuedReply) and item.warn and not item.only_choices:
                name = person.name if (person := store.people.known(address)) else address
                for account in store.people.accounts_of(item.warn):
                    notify(store, self.registry, account.id, phrase(key, name=name))
                item.warn = ""
                store.outbox.rewrite(waiting)

    def _remember_lines(self, address: str, ref: str, lines: Lines) -> None:
        if lines:
            self._merged[address, ref] = lines
        if len(self._merged) > _MOST_MERGED:
            del self._merged[next(iter(self._merged))]

    def _note_choices(self, delivery: Delivery, ref: str) -> None:
        parcel = delivery.parcel
        # Nobody else writes in a private chat, so there a number means the latest list.
        is_newer = parcel.buttons or parcel.prompt or not parcel.private
        # A ping calls for the choices above it, so it must not end them.
        if is_newer and not isinstance(delivery.batch[0].item, QueuedPing):
            self._store.questions.set_latest_choices(parcel.to, ref if parcel.buttons else None)
        if delivery.numbered and not parcel.private:
            OpenLists(self._store, parcel.to).add(ref)

    def _record_copies(self, delivery: Delivery, ref: str) -> None:
        parcel, items = delivery.parcel, [waiting.item for waiting in delivery.batch]
        is_piece = delivery.more or delivery.batch[0].part or parcel.file
        form = Form.PIECE if is_piece or isinstance(items[0], QueuedEdit) else Form.WHOLE
        rolls = [each for each in items if isinstance(each, QueuedReply) and each.is_roll]
        for item in (each for each in items if not isinstance(each, QueuedDeletion)):
            copy = Copy(
                address=parcel.to,
                ref=ref,
                key=item.key,
                form=Form.MERGED if items[1:] else form,
                private=parcel.private,
                thread=parcel.thread,
                buttons=parcel.buttons,
                prompt=item.prompt if isinstance(item, QueuedReply) else "",
                campaign=item.campaign,
                fixed=isinstance(item, QueuedReply) and not item.repeats,
                is_roll=any(each.campaign == item.campaign for each in rolls),
                # A reply to several merged messages does not say which one it means.
                roller=rolls[0].roller if len(rolls) == 1 else None,
                source="" if items[1:] else item.source,
            )
            self._store.messages.add(copy, self._store.clock.now())


def _is_news(item: Item) -> bool:
    return isinstance(item, QueuedPing) or (isinstance(item, QueuedReply) and item.unasked)


def _next_best(item: Item, refused: Action) -> Item:
    """For an edit or a deletion that the platform refused."""
    if isinstance(item, QueuedCard):
        return QueuedReply(
            key=item.key,
            text=item.text,
            private=item.private,
            thread=item.thread,
            buttons=item.buttons,
        )
    if refused is Action.DELETE:
        # Telegram lets a bot delete a message for two days, and edit it for ever.
        return QueuedEdit(key=item.key, text=item.text, fallback=item.text, private=item.private)
    text = item.fallback if isinstance(item, QueuedEdit) else item.text
    return QueuedTalk(
        key=item.key, text=text, private=item.private, answers=item.key, source=item.source
    )
