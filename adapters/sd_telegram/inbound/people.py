"""Tells the desk when a person joins a group, leaves it or is banned from it.

Telegram has no plain removal from a supergroup: apps and bots ban, and then lift the ban. So a ban
counts as leaving at once, and as a ban only if it still holds a moment later.
"""

import asyncio

import telegram
from telegram import Chat, ChatMemberUpdated, User

from sd_core.ports import Desk, Membership, Standing
from sd_telegram.address import Address
from sd_telegram.chats import Chats
from sd_telegram.chats.members import standing_of

# Seconds after which a ban must still hold.
BAN_SETTLES = 3


class PeopleHandler:
    """Handles the news of other people than the bot."""

    def __init__(self, desk: Desk, chats: Chats, background: asyncio.TaskGroup) -> None:
        self._desk = desk
        self._chats = chats
        self._background = background

    async def changed(self, change: ChatMemberUpdated, key: str) -> None:
        old, new = map(standing_of, (change.old_chat_member, change.new_chat_member))
        if old is not new:
            await self._tell(change.chat, change.new_chat_member.user, new, key)

    async def announced(self, message: telegram.Message, key: str) -> None:
        """A service message, which any bot gets. It does not tell a ban from a removal."""
        for number, user in enumerate(message.new_chat_members):
            await self._tell(message.chat, user, Standing.PRESENT, f"{key}/{number}")
        if gone := message.left_chat_member:
            standing = Standing.LEFT if gone == message.from_user else Standing.BANNED
            await self._tell(message.chat, gone, standing, key)

    def spoke(self, message: telegram.Message) -> None:
        """A large group announces nobody, so this may be the only sign that they are back."""
        if message.from_user:
            self._chats.members.doubt_absence(message.chat_id, message.from_user.id)

    async def _tell(self, chat: Chat, user: User, standing: Standing, key: str) -> None:
        if user.is_bot or chat.type not in (Chat.GROUP, Chat.SUPERGROUP):
            return
        place = await self._chats.locate(chat)
        if place.chat != chat.id or not self._chats.access.allows(chat.id):
            return
        for_now = Standing.LEFT if standing is Standing.BANNED else standing
        self._chats.members.note(chat.id, user.id, for_now)
        await self._desk.receive(_membership(chat.id, user.id, for_now, key))
        if standing is Standing.BANNED and self._desk.plays(Address(user.id).id):
            self._background.create_task(self._confirm_ban(chat.id, user.id, f"{key}/ban"))

    async def _confirm_ban(self, group: int, user: int, key: str) -> None:
        """If this fails they stay away, and their next private message has Telegram asked again."""
        await asyncio.sleep(BAN_SETTLES)
        if await self._chats.members.ask(group, user) is Standing.BANNED:
            await self._desk.receive(_membership(group, user, Standing.BANNED, key))


def _membership(group: int, user: int, standing: Standing, key: str) -> Membership:
    return Membership(id=key, room=Address(group).id, account=Address(user).id, standing=standing)
