"""Passes each update to the handler for its kind."""

import asyncio
import logging
from collections.abc import Sequence

import telegram
from telegram import Bot, ChatMemberUpdated, MessageReactionUpdated, Update

from sd_core.ports import Desk
from sd_telegram.address import Address
from sd_telegram.chats import Chats
from sd_telegram.inbound import reading
from sd_telegram.inbound.membership import MembershipHandler, is_topic_change
from sd_telegram.inbound.messages import MessageHandler
from sd_telegram.inbound.people import PeopleHandler
from sd_telegram.inbound.posts import Posts
from sd_telegram.inbound.presses import PressHandler

log = logging.getLogger(__name__)


class Router:
    """Handles a batch of updates in order. One that cannot be read is skipped."""

    def __init__(
        self, bot: Bot, desk: Desk, chats: Chats, posts: Posts, background: asyncio.TaskGroup
    ) -> None:
        self._chats, self._posts = chats, posts
        self._membership = MembershipHandler(bot, desk, chats)
        self._messages = MessageHandler(bot, desk, chats, posts, self._membership)
        self._people = PeopleHandler(desk, chats, background)
        self._presses = PressHandler(desk, chats, background)

    async def handle(self, updates: Sequence[Update]) -> None:
        # Migrations go first, because other updates of the new supergroup may come before them.
        for update in sorted(updates, key=lambda update: not _is_migration(update.message)):
            try:
                await self._route(update)
            except (AttributeError, LookupError, TypeError, ValueError):
                # The library accepts an update that lacks a required field.
                log.exception("Skipped update %s, which cannot be read", update.update_id)
        await self._posts.save()

    async def _route(self, update: Update) -> None:
        if (message := update.message) and _is_migration(message):
            old = message.migrate_from_chat_id or message.chat_id
            await self._chats.migrations.record(old, message.migrate_to_chat_id or message.chat_id)
        elif message and (message.new_chat_members or message.left_chat_member):
            await self._people.announced(message, _key(update, message))
        elif message:
            if message.from_user:
                self._chats.members.heard_from(message.chat_id, message.from_user.id)
            handle = (
                self._membership.topic_changed if is_topic_change(message) else self._messages.new
            )
            await handle(message, await self._place(message), _key(update, message))
        elif message := update.edited_message:
            await self._messages.edited(message, await self._place(message), _key(update, message))
        elif change_of_reaction := update.message_reaction:
            await self._messages.reacted(change_of_reaction, _key(update, change_of_reaction))
        elif query := update.callback_query:
            await self._presses.pressed(query)
        elif change := update.my_chat_member:
            await self._membership.bot_changed(change, _key(update, change))
        elif change := update.chat_member:
            self._chats.admins.forget(change.chat.id)
            await self._people.changed(change, _key(update, change))

    async def _place(self, message: telegram.Message) -> Address:
        place = await self._chats.locate(message.chat, reading.topic_of(message))
        if place.topic and self._chats.access.allows(place.chat):
            await self._chats.topics.note(place, reading.topic_name(message))
        return place


def _key(
    update: Update, event: telegram.Message | ChatMemberUpdated | MessageReactionUpdated
) -> str:
    """An input's id. It includes the date, because update ids restart after an idle week."""
    return f"{update.update_id}@{event.date.timestamp():.0f}"


def _is_migration(message: telegram.Message | None) -> bool:
    return bool(message and (message.migrate_to_chat_id or message.migrate_from_chat_id))
