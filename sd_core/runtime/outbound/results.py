"""Updates the outbox around each attempt to send: before it, and for each way that it can end."""

import logging
from functools import partial

from msgspec.structs import replace

from sd_core.api import Words, phrase
from sd_core.engine.installed.registry import Registry
from sd_core.ports import File, Limits, Text, TopicClosed, Uninvited, Unreachable, stacked
from sd_core.runtime.outbound.attachments import left_behind
from sd_core.runtime.outbound.batching import Action, Batcher, Delivery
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
)
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key

log = logging.getLogger(__name__)


class Results:
    """The store, as a sender uses it.

    Its commits do not wait for the disk. So a power cut can repeat a message, but not lose one.
    """

    def __init__(self, store: Store, registry: Registry) -> None:
        self._store, self.registry = store, registry

    def first(self, address: str) -> Waiting | None:
        if self._store.rooms.is_closed(address):
            return None
        return self._store.outbox.first(address)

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
        batcher = Batcher(self._store, address, limits, partial(self._clipped, address))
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
        with store.transaction(durable=False):
            if delivery.action is Action.DELETE:
                # The item stays until every piece of its message is deleted.
                store.messages.forget(parcel.to, delivery.ref)
                return
            # Nobody else writes in a private chat, so there a number means the latest list.
            is_newer = parcel.buttons or parcel.prompt or not parcel.private
            if delivery.action is Action.SEND:
                store.outbox.last_said.pop(parcel.to, None)
            # A ping calls for the choices above it, so it must not end them.
            if (
                delivery.action is Action.SEND
                and is_newer
                and not isinstance(head.item, QueuedPing)
            ):
                store.questions.set_latest_choices(parcel.to, ref if parcel.buttons else None)
            if delivery.action is Action.SEND or isinstance(head.item, QueuedCard):
                self._record_copies(delivery, ref)
            if delivery.action is Action.SEND and delivery.numbered and not parcel.private:
                OpenLists(store, parcel.to).add(ref)
            if delivery.more:
                store.outbox.rewrite(Waiting(head.id, head.item, head.id, head.part + 1))
            else:
                store.outbox.remove(delivery.batch)

    def undeliverable(self, delivery: Delivery, error: Exception) -> None:
        log.warning("A message for %s is given up: %s", delivery.parcel.to, error)
        head = delivery.batch[0]
        if delivery.parcel.file:
            self.without_file(delivery.parcel.to, head, "cannot_cross")
            return
        with self._store.transaction(durable=False):
            if delivery.action in (Action.EDIT, Action.DELETE):
                self._store.outbox.rewrite(Waiting(head.id, _as_new_message(head.item), None, 0))
            else:
                self._store.outbox.remove(delivery.batch)

    def without_file(self, address: str, waiting: Waiting, why: str) -> None:
        """Replaces an item that has a file with one that says why the file is missing."""
        old, text = waiting.item, Renderer(self._store, self.registry, address).text
        new: Item
        if old.picture:
            note = text(phrase("file.picture_missing"))
            new = replace(old, text=stacked(old.text, note), picture=None, stamp=new_key())
        elif isinstance(old, QueuedTalk) and old.attachment:
            note = text(left_behind(old.attachment, why))
            new = replace(old, text=old.text + note, attachment=None, stamp=new_key())
        else:
            name = old.name if isinstance(old, QueuedFile) else ""
            key = {"story": "story.failed", "trial": "trial.failed"}.get(name, "file.failed")
            self.tell_instead(waiting, text(phrase(key, campaign=old.campaign)))
            return
        with self._store.transaction(durable=False):
            self._store.outbox.rewrite(Waiting(waiting.id, new, None, 0))

    def tell_instead(self, waiting: Waiting, text: Text) -> None:
        old = waiting.item
        new = QueuedTalk(text=text, private=old.private, thread=old.thread, campaign=old.campaign)
        with self._store.transaction(durable=False):
            self._store.outbox.rewrite(Waiting(waiting.id, new, None, 0))

    def unreachable(self, delivery: Delivery, cause: Unreachable) -> None:
        """The queue waits, and the ZM is told in private of each secret in it."""
        store, address = self._store, delivery.parcel.to
        self.unseal(delivery)
        with store.transaction():
            alone = isinstance(cause, TopicClosed)
            deadlines.close_address(store, self.registry, address, alone=alone)
            outdated = []
            for waiting in store.outbox.queue(address, Rank.REPLY, MOST_WAITING):
                item = waiting.item
                if not isinstance(item, QueuedReply):
                    continue
                if item.only_choices:
                    outdated += [] if waiting.seal else [waiting]
                elif zm := item.warn:
                    item.warn = ""
                    store.outbox.rewrite(waiting)
                    for account in store.people.accounts_of(zm):
                        notify(store, self.registry, account.id, self._secret_waits(address, cause))
            store.outbox.remove(outdated[:-1])

    def _clipped(self, address: str) -> Text:
        return Renderer(self._store, self.registry, address).text(phrase("clipped.message"))

    def _secret_waits(self, address: str, cause: Unreachable) -> Words:
        name = person.name if (person := self._store.people.known(address)) else address
        own = f"{platform_of(address)}.secret_waits"
        has_own = own in self.registry.present.catalogue and not isinstance(cause, Uninvited)
        return phrase(own if has_own else "secret.waits", name=name)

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
                is_roll=any(each.campaign == item.campaign for each in rolls),
                # A reply to several merged messages does not say which one it means.
                roller=rolls[0].roller if len(rolls) == 1 else None,
                source="" if items[1:] else item.source,
            )
            self._store.messages.add(copy, self._store.clock.now())


def _is_news(item: Item) -> bool:
    return isinstance(item, QueuedPing) or (isinstance(item, QueuedReply) and item.unasked)


def _as_new_message(item: Item) -> Item:
    """For an edit or a deletion that the platform refused."""
    if isinstance(item, QueuedCard):
        return QueuedReply(
            key=item.key,
            text=item.text,
            private=item.private,
            thread=item.thread,
            buttons=item.buttons,
        )
    text = item.fallback if isinstance(item, QueuedEdit) else item.text
    return QueuedTalk(key=item.key, text=text, answers=item.key, source=item.source)
