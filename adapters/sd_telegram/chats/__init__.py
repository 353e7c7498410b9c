"""What the adapter knows about each chat."""

from telegram import Bot, Chat

from sd_core.ports import Desk, Room
from sd_telegram.address import Address, is_group
from sd_telegram.chats.access import Access
from sd_telegram.chats.admins import Admins
from sd_telegram.chats.members import Members
from sd_telegram.chats.migrations import Migrations
from sd_telegram.chats.topics import Topics


class Chats:
    """Each chat's access, admins, members, topics and present id."""

    def __init__(self, bot: Bot, desk: Desk, allowed: frozenset[int] | None) -> None:
        self._bot = bot
        self.admins = Admins(bot)
        self.topics = Topics(desk)
        self.migrations = Migrations(bot, desk)
        self.members = Members(bot, self.migrations)
        self.access = Access(desk, self.migrations, allowed)

    async def locate(self, chat: Chat, topic: int | None = None) -> Address:
        """The present address of a chat, which is a new one if it has become a supergroup."""
        await self.migrations.check(chat, also=self.access.possible_origins(chat.id))
        return Address(self.migrations.current(chat.id), topic)

    async def room(self, chat: Chat, place: Address) -> Room | None:
        """None for a private chat."""
        if not is_group(place.chat):
            return None
        name = chat.title or str(place.chat)
        if place.topic:
            name += f" / {self.topics.name(place)}"
        return Room(place.id, name, hears_talk=await self.hears_talk(place.chat))

    async def hears_talk(self, group: int) -> bool:
        """Privacy mode hides ordinary talk from a bot, unless it is an admin."""
        if self._bot.can_read_all_group_messages:
            return True
        return not await self.admins.surely_exclude(group, self._bot.id)
