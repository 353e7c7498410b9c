"""Tells the desk when a room opens or closes to the bot, and when the bot's rights change."""

from contextlib import suppress
from dataclasses import dataclass

import telegram
from telegram import Bot, Chat, ChatMember, ChatMemberUpdated
from telegram.error import TelegramError

from sd_core.ports import Account, Closed, Desk, Opened, Text, stacked
from sd_telegram.address import Address, is_group
from sd_telegram.chats import Chats
from sd_telegram.client import LOOKUP_TIMEOUT


@dataclass
class MembershipHandler:
    """Handles the bot being added, removed or promoted, and topics being closed or reopened."""

    bot: Bot
    desk: Desk
    chats: Chats

    async def bot_changed(self, change: ChatMemberUpdated, key: str) -> None:
        chat = change.chat
        self.chats.admins.forget(chat.id)
        if chat.type not in (Chat.GROUP, Chat.SUPERGROUP):
            return
        place = await self.chats.locate(chat)
        if place.chat != chat.id:  # The group has a new id, so news of the old one is out of date.
            return
        could_write, can_write = map(_can_write, (change.old_chat_member, change.new_chat_member))
        if not can_write:
            if could_write:
                await self.desk.receive(Closed(id=key, room=place.id))
        elif not self.chats.access.allows(chat.id):
            await self.chats.access.refuse(place)
        elif could_write or self.chats.migrations.is_recent(chat.id):
            for each in (place, *self.chats.topics.of(chat.id)):
                await self._reopen(chat, each, f"{key}/{each.topic or 0}")
        else:
            await self.greet(chat, place, key)

    async def topic_changed(self, message: telegram.Message, place: Address, key: str) -> None:
        """The General topic has the group's own address, but the other topics stay open."""
        if not self.chats.access.allows(place.chat):
            return
        if message.forum_topic_closed or message.general_forum_topic_hidden:
            await self.desk.receive(Closed(id=key, room=place.id, alone=True))
        else:
            await self._reopen(message.chat, place, key)

    async def greet(
        self, chat: Chat, place: Address, key: str, person: Account | None = None
    ) -> None:
        """Asks for the welcome: in a group, with what the bot cannot do there."""
        notes = await self._missing_rights(place) if is_group(place.chat) else ()
        if where := await self.chats.room(chat, place) or person:
            await self.desk.receive(Opened(id=key, place=where, notes=notes))

    async def _reopen(self, chat: Chat, place: Address, key: str) -> None:
        if room := await self.chats.room(chat, place):
            await self.desk.receive(Opened(id=key, place=room, quiet=True))

    async def _missing_rights(self, place: Address) -> Text:
        with suppress(TelegramError):
            await self.bot.get_me(read_timeout=LOOKUP_TIMEOUT)  # Privacy mode may have changed.
        notes = []
        if not await self.chats.hears_talk(place.chat):
            notes.append(self.desk.words_for(place.id, "telegram.privacy", bot=self.bot.username))
        rights = await self.chats.admins.own_rights(place.chat)
        if not (rights and rights.can_pin_messages):
            notes.append(self.desk.words_for(place.id, "telegram.no_pin"))
        return stacked(*notes)


def is_topic_change(message: telegram.Message) -> bool:
    return bool(
        message.forum_topic_closed
        or message.forum_topic_reopened
        or message.general_forum_topic_hidden
        or message.general_forum_topic_unhidden
    )


def _can_write(member: ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member and member.can_send_messages
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
