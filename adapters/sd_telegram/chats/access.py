"""Applies `allowed_chats`."""

import logging
from dataclasses import dataclass

from sd_core.ports import Desk, Text
from sd_telegram.address import Address, is_group
from sd_telegram.chats.migrations import Migrations

log = logging.getLogger(__name__)


@dataclass
class Access:
    """Decides which chats may use the bot, and tells the others why they may not."""

    desk: Desk
    migrations: Migrations
    allowed: frozenset[int] | None

    def allows(self, chat: int, said: Text = ()) -> bool:
        if self.allowed is None or chat in self.allowed:
            return True
        if is_group(chat):
            return self.migrations.original(chat) in self.allowed
        return self.desk.plays(Address(chat).id, said)

    def possible_origins(self, chat: int) -> frozenset[int]:
        """A group that is not listed may be a listed one with a new id."""
        if not self.allowed or not is_group(chat) or self.allows(chat) or self._was_told(chat):
            return frozenset()
        return self.allowed

    async def refuse(self, place: Address) -> None:
        """Tells the chat and the log, the first time only."""
        if self._was_told(place.chat):
            return
        if is_group(place.chat):
            log.info("Refused the group %s, which is not in allowed_chats", place.chat)
            notice = self.desk.words_for(place.id, "telegram.strange_group", chat=str(place.chat))
        else:
            log.info("Refused a private chat with %s, who plays in no campaign", place.id)
            notice = self.desk.words_for(place.id, "telegram.strange_person")
        await self.desk.post(place.id, notice, private=not is_group(place.chat))
        await self.desk.remember({_told_key(place.chat): "yes"})

    async def forget(self, chat: int) -> None:
        await self.desk.remember({_told_key(chat): None})

    def _was_told(self, chat: int) -> bool:
        return bool(self.desk.recall(_told_key(chat)))


def _told_key(chat: int) -> str:
    return f"turned-away:{chat}"
