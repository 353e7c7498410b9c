"""Carries table talk between a campaign's rooms. It is only ever text, and pings nobody."""

from msgspec import Struct

from sd_core.api import Campaign, Words, phrase
from sd_core.api.settings import RELAY
from sd_core.engine.library import Library
from sd_core.ports import Account, Attachment, Deletion, Edit, Message, Room
from sd_core.runtime.keys import new_key
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import Copy, Form
from sd_core.runtime.store.outbox import Letter, Purpose, Rank
from sd_core.runtime.store.rooms import platform_of
from sd_core.text import Span, Style, Text

LARGEST_FILE = 20_000_000
_FILE_KINDS = ("image", "voice", "audio", "video", "file")


class Relay(Struct):
    store: Store
    library: Library
    campaign: Campaign
    room: Room

    def talk(self, said: Message, now: float) -> None:
        if not (others := self._listeners(said.sender)) or not (said.text or said.attachment):
            return
        key, attachment = new_key(), said.attachment
        original = Copy(
            address=self.room.id,
            ref=said.ref,
            key=key,
            form=Form.ORIGINAL,
            author=said.sender.id,
            author_name=said.sender.name,
        )
        self.store.messages.add(original, now)
        answered = self.store.messages.at(self.room.id, said.reply_to) if said.reply_to else None
        text = self._line("relay.line", said.sender, said.text)
        if attachment and (why := _why_not(attachment)):
            text, attachment = text + self.library.present(left_behind(attachment, why)), None
        whom = self._author_of(answered) if answered and not said.attachment else ""
        fallback = self._line("relay.reply", said.sender, said.text, to=whom) if whom else ()
        for room in others:
            letter = Letter(
                purpose=Purpose.TALK,
                key=key,
                text=text,
                fallback=fallback,
                answers=answered.key if answered else "",
                attachment=attachment,
                origin=platform_of(self.room.id),
            )
            self.store.outbox.add(room, letter)

    def edit(self, said: Edit) -> None:
        original = self._original(said.ref)
        if not original or original.author != said.sender.id:
            return
        for room in self._listeners(said.sender):
            letter = Letter(
                purpose=Purpose.REVISION,
                key=original.key,
                text=self._line("relay.line", said.sender, said.text),
                fallback=self._line("relay.correction", said.sender, said.text),
                answers=original.key,
            )
            self.store.outbox.add(room, letter)

    def delete(self, said: Deletion) -> None:
        if not (original := self._original(said.ref)):
            return
        self.store.messages.forget(self.room.id, said.ref)
        note = self.library.present(phrase("relay.deleted", room=self.room.name))
        for room in self._others():
            self.store.outbox.recall(room, Rank.TALK, original.key)
            letter = Letter(
                purpose=Purpose.DELETION, key=original.key, fallback=note, answers=original.key
            )
            self.store.outbox.add(room, letter)

    def _original(self, ref: str) -> Copy | None:
        copy = self.store.messages.at(self.room.id, ref)
        return copy if copy and copy.form is Form.ORIGINAL else None

    def _author_of(self, copy: Copy) -> str:
        return "".join(each.author_name for each in self.store.messages.copies(copy.key))

    def _others(self) -> list[str]:
        rooms = self.store.rooms.addresses_of(self.campaign.id)
        return [room for room in rooms if room != self.room.id]

    def _listeners(self, author: Account) -> list[str]:
        campaign = self.campaign
        player = campaign.player_with(self.store.people.home_of(author.id))
        is_on = self.library.rulebook(campaign.rules).value(RELAY, campaign.settings)
        return self._others() if is_on and not (player and player.kicked) else []

    def _line(self, key: str, author: Account, text: Text, **values: str) -> Text:
        campaign = self.campaign
        player = campaign.player_with(self.store.people.home_of(author.id))
        survivor = campaign.survivor(player.active) if player and player.active else None
        name: Words = author.name
        if survivor and survivor.player and survivor.name != author.name:
            name = phrase("relay.author", name=author.name, survivor=survivor)
        inert = tuple(Span(span.text, span.styles - {Style.COMMAND}, span.link) for span in text)
        return self.library.present(phrase(key, author=name, **values)) + inert


def _why_not(attachment: Attachment) -> str | None:
    if attachment.kind not in _FILE_KINDS or not attachment.source:
        return "cannot_cross"
    return "too_large" if (attachment.size or 0) > LARGEST_FILE else None


def left_behind(attachment: Attachment, why: str) -> Words:
    """Names what does not cross."""
    name = attachment.name if attachment.name != attachment.kind else ""
    what = f"{attachment.kind} “{name}”" if name else attachment.kind
    return phrase(f"relay.{why}", what=what, most=LARGEST_FILE // 1_000_000)
