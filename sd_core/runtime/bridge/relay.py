"""Carries table talk between a campaign's rooms. It is only ever text, and pings nobody."""

import unicodedata

from msgspec import Struct

from sd_core.api import Campaign, Words, joined, phrase
from sd_core.api.pictures import Picture
from sd_core.api.settings import RELAY
from sd_core.api.words import formatted, speaker
from sd_core.engine.installed.registry import Registry
from sd_core.ports import Account, Deletion, Edit, Message, Reaction, Room
from sd_core.runtime.outbound.attachments import left_behind, why_it_stays
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.step.context import barred_player
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import REACTIONS_TO, Copy, Form, source_at
from sd_core.runtime.store.outbox_items import (
    Item,
    QueuedDeletion,
    QueuedEdit,
    QueuedReactions,
    QueuedTalk,
    Rank,
)
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key
from sd_core.text.spans import Span, Style, Text, is_action
from sd_core.text.spelling import isolated

_LONGEST_EMOJI = 12
_IN_AN_EMOJI = {"So", "Sk", "Mn", "Cf", "Cn"}
"""The categories of symbols, skin tones, selectors, joiners, and what is newer than Python."""


class Relay(Struct):
    """Queues what is said in one room for the campaign's other rooms."""

    store: Store
    registry: Registry
    campaign: Campaign
    room: Room

    def talk(self, said: Message, kept: Picture | None = None) -> None:
        """The copy that was `kept` of its picture crosses in place of the file."""
        if not (others := self._listeners(said.sender)) or not (said.text or said.attachment):
            return
        key, attachment = self._record_original(said), None if kept else said.attachment
        answered = self.store.messages.at(self.room.id, said.reply_to) if said.reply_to else None
        line = self._line("relay.forward" if said.forwarded_from else "relay.line", said)
        if attachment and (why := why_it_stays(attachment)):
            line, attachment = joined([line, left_behind(attachment, why)], ""), None
        whom = self._author_of(answered) if answered and not said.attachment else ""
        fallback = self._line("relay.reply", said, to=whom) if whom else ""
        for room in others:
            item = QueuedTalk(
                key=key,
                text=self._text(room, line),
                source=source_at(self.room.id, said.ref),
                fallback=() if said.forwarded_from else self._text(room, fallback),
                answers=answered.key if answered else "",
                thread=self._thread_of(answered, room),
                attachment=attachment,
                picture=kept,
                campaign=self.campaign.id,
                origin=platform_of(self.room.id),
            )
            self._queue(room, item)

    def edit(self, said: Edit) -> None:
        original = self._original(said.ref)
        if not original or original.author != said.sender.id:
            return
        for room in self._listeners(said.sender):
            item = QueuedEdit(
                key=original.key,
                text=self._text(room, self._line("relay.line", said)),
                source=source_at(self.room.id, said.ref),
                fallback=self._text(room, self._line("relay.correction", said)),
            )
            self._queue(room, item)

    def react(self, said: Reaction) -> None:
        """Each reaction is kept like a message, so that it can be taken back."""
        messages = self.store.messages
        self._take_back(said.own_ref)
        message = messages.at(self.room.id, said.ref)
        # A reaction to several merged messages does not say which one it means.
        if not message or message.form is Form.MERGED or not _is_emoji(said.emoji):
            return
        if self._listeners(said.sender) and messages.copies(message.key)[1:]:
            reaction = Copy(
                address=self.room.id,
                ref=said.own_ref,
                key=REACTIONS_TO + message.key,
                form=Form.REACTION,
                campaign=self.campaign.id,
                author=said.sender.id,
                emoji=said.emoji,
            )
            messages.add(reaction, self.store.clock.now())
            self._show_reactions(reaction.key)

    def _take_back(self, ref: str) -> None:
        if (reaction := self.store.messages.at(self.room.id, ref)) and reaction.emoji:
            self.store.messages.forget(self.room.id, ref)
            self._show_reactions(reaction.key)

    def _show_reactions(self, key: str) -> None:
        for room in self._others():
            self.store.outbox.recall(room, Rank.SPARE, key)
            self._queue(room, QueuedReactions(key=key, campaign=self.campaign.id))

    def delete(self, said: Deletion) -> None:
        self._take_back(said.ref)
        if not (original := self._original(said.ref)):
            return
        self.store.messages.forget(self.room.id, said.ref)
        here = isolated(self.room.name)
        for room in self._others():
            self.store.outbox.recall(room, Rank.TALK, original.key)
            item = QueuedDeletion(
                key=original.key,
                text=self._text(room, phrase("relay.deleted", room=here)),
                fallback=self._text(room, phrase("relay.deleted_with_others", room=here)),
            )
            self._queue(room, item)

    def _queue(self, room: str, item: Item) -> None:
        item.private = self.store.people.is_account(room)
        self.store.outbox.add(room, item)

    def _record_original(self, said: Message) -> str:
        """Returns the key that its copies share."""
        original = Copy(
            address=self.room.id,
            ref=said.ref,
            key=new_key(),
            form=Form.ORIGINAL,
            thread=said.thread,
            campaign=self.campaign.id,
            author=said.sender.id,
            author_name=said.sender.name,
        )
        self.store.messages.add(original, self.store.clock.now())
        return original.key

    def _original(self, ref: str) -> Copy | None:
        copy = self.store.messages.at(self.room.id, ref)
        return copy if copy and copy.form is Form.ORIGINAL else None

    def _thread_of(self, answered: Copy | None, room: str) -> str:
        copies = self.store.messages.copies(answered.key, room) if answered else ()
        return copies[0].thread if copies else ""

    def _author_of(self, copy: Copy) -> str:
        return isolated("".join(each.author_name for each in self.store.messages.copies(copy.key)))

    def _others(self) -> list[str]:
        rooms = self.store.rooms.addresses_of(self.campaign.id)
        return [room for room in rooms if room != self.room.id]

    def _listeners(self, author: Account) -> list[str]:
        campaign = self.campaign
        player = campaign.player_with(self.store.people.home_of(author.id))
        registry = self.registry.of(campaign, self.store.own_rules.text)
        is_on = registry.rulebook(campaign.rules).value(RELAY, campaign)
        is_kicked = (player and player.kicked) or barred_player(self.store, campaign, author.id)
        return self._others() if is_on and not is_kicked else []

    def _line(self, key: str, said: Message | Edit, **values: str) -> Words:
        campaign, author = self.campaign, said.sender
        player = campaign.player_with(self.store.people.home_of(author.id))
        survivor = campaign.survivor(player.active) if player and player.active else None
        name = speaker(author.name)
        if survivor and survivor.player and survivor.name != author.name:
            name = phrase("relay.author", name=name, survivor=survivor)
        body = _inert(said.text)
        if is_action(said.text):
            key = "relay.action" if key == "relay.line" else key
            body = _inert(said.text, Style.ITALIC)
        if isinstance(said, Message):
            values["origin"] = isolated(said.forwarded_from)
        if said.quotation:
            body = joined(["\n", _inert(said.quotation, Style.QUOTE), "\n", body], "")
        return joined([phrase(key, author=name, **values), body], "")

    def _text(self, room: str, words: Words) -> Text:
        return Renderer(self.store, self.registry, room, self.campaign).text(words)


def _is_emoji(key: str) -> bool:
    """Some platforms let a reaction be any text, which would cross under the bot's name."""
    kinds = [unicodedata.category(character) for character in key[:_LONGEST_EMOJI]]
    return (
        len(key) == len(kinds) and bool({"So", "Cn"} & {*kinds}) and _IN_AN_EMOJI.issuperset(kinds)
    )


def _inert(text: Text, *more: Style) -> Words:
    """Without its mentions, and with nothing marked as a command."""
    spans = (
        Span(each.text, (each.styles - {Style.COMMAND}) | set(more), each.link) for each in text
    )
    return formatted(tuple(spans))
