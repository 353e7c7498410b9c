"""Follows a basic group to its new id when it becomes a supergroup.

Telegram reports this in two service messages, and in the error of any call to the old id. Other
updates from the supergroup can arrive first, in an earlier poll. So when a supergroup is first
seen, the adapter asks Telegram about each basic group that it might have been.
"""

import asyncio
from collections.abc import Set
from contextlib import suppress
from time import monotonic
from zlib import crc32

from telegram import Bot, Chat
from telegram.error import ChatMigrated, TelegramError

from sd_core.ports import Desk, Moved
from sd_telegram.address import Address, is_basic_group
from sd_telegram.client import LOOKUP_TIMEOUT

GROUPS_PER_TITLE = 10
RECENT_SECONDS = 60


class Migrations:
    """The old and new ids of the groups that became supergroups."""

    def __init__(self, bot: Bot, desk: Desk) -> None:
        self._bot = bot
        self._desk = desk
        self._checked_titles: dict[int, str | None] = {}
        self._moved_at: dict[int, float] = {}

    def current(self, chat: int) -> int:
        if not is_basic_group(chat):
            return chat
        return int(self._desk.recall(f"moved-to:{chat}") or chat)

    def original(self, chat: int) -> int:
        return int(self._desk.recall(f"moved-from:{chat}") or chat)

    def is_recent(self, new: int) -> bool:
        return new in self._moved_at and monotonic() - self._moved_at[new] < RECENT_SECONDS

    async def record(self, old: int, new: int) -> None:
        self._moved_at[new] = monotonic()
        await self._desk.receive(
            Moved(id=f"moved:{old}", old=Address(old).id, new=Address(new).id),
            remember={f"moved-to:{old}": str(new), f"moved-from:{new}": str(old)},
        )

    async def check(self, chat: Chat, *, also: Set[int]) -> None:
        """Notes a basic group by its title, or looks for the one that a supergroup was.

        A migration keeps the title. `also` has more groups to ask about.
        """
        if chat.type == Chat.PRIVATE or self._checked_titles.get(chat.id) == chat.title:
            return
        self._checked_titles[chat.id] = chat.title
        key = f"groups-titled:{crc32((chat.title or '').encode(errors='replace'))}"
        same_title = [int(group) for group in (self._desk.recall(key) or "").split()]
        if chat.type == Chat.GROUP and chat.id not in same_title:
            groups = [*same_title, chat.id][-GROUPS_PER_TITLE:]
            await self._desk.remember({key: " ".join(map(str, groups))})
        elif chat.type == Chat.SUPERGROUP and self.original(chat.id) == chat.id:
            await asyncio.gather(*map(self._ask_about, {*same_title, *also}))

    async def _ask_about(self, group: int) -> None:
        if is_basic_group(group) and self.current(group) == group:
            with suppress(TelegramError):  # The service messages will still tell of a migration.
                try:
                    await self._bot.get_chat_administrators(group, read_timeout=LOOKUP_TIMEOUT)
                except ChatMigrated as error:
                    await self.record(group, error.new_chat_id)
