"""Turns a step's replies into items in the outbox, one for each address."""

from collections.abc import Mapping

from msgspec.structs import replace

from sd_core.api import (
    Campaign,
    CampaignStarted,
    Died,
    Joined,
    RiskTaken,
    ShelterSought,
    Words,
    joined,
    lines,
    phrase,
    small_print,
)
from sd_core.api.pictures import PICTURE_MARK
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.dispatch import Result
from sd_core.engine.step.output import FileOrder
from sd_core.engine.step.replies import Offer, Option, Reply
from sd_core.ports import Limits, Message, Press
from sd_core.runtime.outbound.buttons import ButtonMaker
from sd_core.runtime.outbound.pings import drop_pings_for, is_a_ping, ping
from sd_core.runtime.outbound.render import Renderer, notify
from sd_core.runtime.outbound.retelling import key_for, retell
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import address_of, source_of
from sd_core.runtime.store.outbox_items import QueuedFile, QueuedMark, QueuedPing, QueuedReply
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key
from sd_core.text.parts import without_pings
from sd_core.text.spans import Span
from sd_core.text.spelling import isolated

_ROLLS = {RiskTaken.__name__, ShelterSought.__name__}
_ARRIVALS = {Joined.__name__, CampaignStarted.__name__}


class Enqueuer:
    """Queues the items of one step. They share a key, since they are copies of one message."""

    def __init__(
        self,
        store: Store,
        registry: Registry,
        limits: Mapping[str, Limits],
        said: Message | Press | None,
        result: Result,
    ) -> None:
        """`limits` are by platform. `said` is None at a deadline."""
        self._store, self._registry, self._limits = store, registry, limits
        self._said, self._result, self._campaign = said, result, result.campaign
        self._here = address_of(said) if said else ""
        self._rooms = store.rooms.addresses_of(result.campaign.id)
        self._public = {each.kind: each for each in result.entries if each.audience.public}
        replies = result.replies.here, result.replies.table, *result.replies.private.values()
        repeats = any(reply and reply.repeats for reply in replies)
        self._key = key_for(source) if repeats and (source := source_of(said)) else new_key()
        self._buttons = ButtonMaker(store, result.campaign, self._key)

    def enqueue(self, *, board_is_urgent: bool = False) -> None:
        replies, effects = self._result.replies, self._result.effects
        retell(self._store, self._registry, self._result, source_of(self._said))
        for address, words in effects.notices:
            notify(self._store, self._registry, address, words)
        if replies.here and self._said:
            self._answer(self._said, replies.here)
        urgent = board_is_urgent or Died.__name__ in self._public
        for room in self._rooms if replies.table or effects.board_changed else ():
            self._store.outbox.refresh_board(room, urgent=urgent)
            if replies.table and room != self._here:
                self._add(room, self._table_item(room, replies.table), replies.table)
        for home, reply in replies.private.items():
            self._tell_in_private(home, reply)
        for order in effects.files:
            for address in self._rooms if order.everywhere else [self._here]:
                self._order_file(address, order)
        said = self._said
        if (
            effects.acknowledged
            and isinstance(said, Message)
            and self._limits_at(self._here).reactions
        ):
            self._store.outbox.add(self._here, QueuedMark(ref=said.ref, private=not said.room))

    def _answer(self, said: Message | Press, reply: Reply) -> None:
        words = reply.words
        # A press has no message to quote, so an answer to it says whose it is.
        is_own_message = isinstance(said, Press) and (reply.completes or not said.acknowledged)
        if is_own_message and said.room and not self._result.replies.table:
            presser = Span(isolated(said.sender.name), mention=said.sender.id)
            words = joined([presser, words], ": ")
        item = self._table_item(self._here, reply, words)
        item.private, item.thread = not said.room, said.thread
        item.reply_to = said.ref if isinstance(said, Message) else ""
        if said.room and not _ARRIVALS.isdisjoint(self._public):
            item.invite = said.sender.id
        if reply.completes:
            item.prompt = self._ask(said, reply.completes)
        self._add(self._here, item, reply)

    def _ask(self, said: Message | Press, command: str) -> str:
        """Returns the token of the choice that the sender's answer will complete."""
        store = self._store
        offer = Offer([Option("", command, store.people.home_of(said.sender.id))])
        token = self._buttons.stored(offer).token(0)
        store.questions.ask_for_words(self._here, said.sender.id, token, store.clock.now())
        return token

    def _tell_in_private(self, home: str, reply: Reply) -> None:
        people, zm = self._store.people, self._campaign.zombie_master.account
        is_sender = self._said is not None and home == people.home_of(self._said.sender.id)
        for account in people.accounts_of(home):
            item = self._item(account.id, reply, reply.words, private=True)
            item.unasked, item.only_choices = not is_sender, reply.only_choices
            item.warn = "" if home == zm else zm
            self._add(account.id, item, reply)

    def _order_file(self, address: str, order: FileOrder) -> None:
        said = self._said if address == self._here else None
        renderer = self._renderer(address)
        item = QueuedFile(
            name=order.name,
            options=order.options,
            language=renderer.language.code,
            reader=order.reader,
            text=renderer.text(order.caption),
            private=self._store.people.is_account(address),
            campaign=self._campaign.id,
            thread=said.thread if said else "",
            reply_to=said.ref if isinstance(said, Message) else "",
        )
        self._store.outbox.add(address, item)

    def _add(self, address: str, item: QueuedReply, reply: Reply) -> None:
        if item.private:
            # They may have opened the chat since. Trying is the only way to find out.
            self._store.rooms.open(address)
        pings = self._limits_at(address).pings and not item.private
        for each in self._with_ping(address, item) if pings else [item]:
            self._store.outbox.add(address, each)
        for picture in reply.pictures[1:]:
            bare = replace(item, text=(Span(PICTURE_MARK),), buttons=[], common=0, prompt="")
            self._store.outbox.add(address, replace(bare, picture=picture, stamp=new_key()))

    def _with_ping(self, room: str, reply: QueuedReply) -> list[QueuedReply | QueuedPing]:
        said, people = self._said, self._store.people
        own: set[str] = set()
        # If the sender of an anonymous step were spared, the room could tell who it was.
        if said and (said.room or any(each.actor for each in self._public.values())):
            own = {each.id for each in people.accounts_of(people.home_of(said.sender.id))}
        if said and said.room:
            drop_pings_for(self._store, room, own)
        blows = self._result.replies.blows
        is_for_others = own.isdisjoint(span.mention for span in reply.text)
        if is_a_ping(reply.text) and is_for_others and not (reply.buttons or blows):
            return [reply]
        text = ping(self._renderer(room), reply.text, blows, own)
        # A platform that answers presses itself opens a reply box only for whom a question names.
        asked = (
            said.sender.id if reply.prompt and isinstance(said, Press) and said.acknowledged else ""
        )
        reply.text = without_pings(reply.text, sparing=asked)
        if not text:
            return [reply]
        return [
            reply,
            QueuedPing(
                text=text, campaign=reply.campaign, source=reply.source, thread=reply.thread
            ),
        ]

    def _table_item(self, address: str, reply: Reply, words: Words = "") -> QueuedReply:
        private = self._store.people.is_account(address)
        item = self._item(address, reply, words or reply.words, private=private)
        item.is_roll = not _ROLLS.isdisjoint(self._public)
        if risk := self._public.get(RiskTaken.__name__):
            item.roller = risk.fields["survivor"]
        return item

    def _item(self, address: str, reply: Reply, words: Words, *, private: bool) -> QueuedReply:
        campaign, renderer = self._campaign, self._renderer(address)
        buttons, common = self._buttons.make(reply.offers, renderer, self._limits_at(address))
        return QueuedReply(
            key=self._key,
            text=renderer.text(lines(self._heading(address) if private else "", words)),
            private=private,
            campaign=campaign.id,
            source=source_of(self._said) if self._result.entries else "",
            buttons=buttons,
            common=common,
            session=f"{campaign.id}.{campaign.session}",
            secret=reply.secret,
            repeats=reply.repeats,
            picture=next(iter(reply.pictures), None),
            unasked=not self._said,
        )

    def _heading(self, account: str) -> Words:
        """Tells someone with several campaigns which one a private message is about."""
        people, campaign = self._store.people, self._campaign
        has_several = people.plays_besides(people.home_of(account), campaign.id)
        if not campaign.id or not has_several or self._result.command == "game":
            return ""
        return small_print(phrase("private.about", game=title_of(self._store, campaign)))

    def _renderer(self, address: str) -> Renderer:
        return Renderer(self._store, self._registry, address, self._campaign)

    def _limits_at(self, address: str) -> Limits:
        return self._limits.get(platform_of(address), Limits())


def title_of(store: Store, campaign: Campaign) -> Words:
    """Its title, or else the name of its first room."""
    if campaign.title or campaign.solo:
        return campaign.title or phrase("private.solo")
    rooms = store.rooms.of(campaign.id)
    return rooms[0].name if rooms else campaign.id
