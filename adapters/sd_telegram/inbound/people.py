"""Tells the desk when a person joins a group, leaves it or is banned from it.

Telegram has no plain removal from a supergroup: apps and bots ban, and then lift the ban. So a ban
counts as leaving at once, and as a ban only if it still holds a moment later.
"""

import asyncio
from dataclasses import dataclass

import telegram
from telegram import Chat, ChatMemberUpdated, User

from sd_core.ports import Desk, Membership, Standing
from sd_telegram.address import Address
from sd_telegram.chats import Chats
from sd_telegram.chats.members import standing_of

# Seconds after which a ban must still hold.
BAN_SETTLES = 3


@dataclass
class PeopleHandler:
    """Handles the news of other people than the bot."""

    desk: Desk
    chats: Chats
    background: asyncio.TaskGroup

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

    async def _tell(self, chat: Chat, user: User, standing: Standing, key: str) -> None:
        if user.is_bot or chat.type not in (Chat.GROUP, Chat.SUPERGROUP):
            return
        place = await self.chats.locate(chat)
        if place.chat != chat.id or not self.chats.access.allows(chat.id):
            return
        for_now = Standing.LEFT if standing is Standing.BANNED else standing
        self.chats.members.note(chat.id, user.id, for_now)
        await self.desk.receive(_membership(chat.id, user.id, for_now, key))
        if standing is Standing.BANNED and self.desk.plays(Address(user.id).id):
            self.background.create_task(self._confirm_ban(chat.id, user.id, f"{key}/ban"))

    async def _confirm_ban(self, group: int, user: int, key: str) -> None:
        """If this fails they stay away, and their next private message has Telegram asked again."""
        await asyncio.sleep(BAN_SETTLES)
        if await self.chats.members.ask(group, user) is Standing.BANNED:
            await self.desk.receive(_membership(group, user, Standing.BANNED, key))


def _membership(group: int, user: int, standing: Standing, key: str) -> Membership:
    return Membership(id=key, room=Address(group).id, account=Address(user).id, standing=standing)
