"""Who runs each group, known without asking Telegram before every command.

Telegram reports promotions and demotions only to a bot that is an admin itself. In other groups
the list may be out of date, so it is never trusted to say that someone is still an admin.
"""

import logging
from time import monotonic
from typing import NamedTuple

from telegram import Bot, ChatMember, ChatMemberAdministrator
from telegram.error import TelegramError

log = logging.getLogger(__name__)

REPORTED_LIFE, UNREPORTED_LIFE, FAILED_LIFE = 3600, 60, 15
# Every chat's updates wait while one list is fetched.
LOOKUP_TIMEOUT = 3


class Roster(NamedTuple):
    admins: dict[int, ChatMember]
    expires: float


class Admins:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._rosters: dict[int, Roster] = {}

    async def include(self, chat: int, user: int) -> bool:
        known = self._known(chat)
        if known is None or self._in_doubt(known, user):
            known = await self._fetch(chat)
        return user in known

    async def own_rights(self, chat: int) -> ChatMemberAdministrator | None:
        member = (self._known(chat) or await self._fetch(chat)).get(self._bot.id)
        return member if isinstance(member, ChatMemberAdministrator) else None

    def forget(self, chat: int) -> None:
        self._rosters.pop(chat, None)

    def doubt(self, chat: int) -> None:
        """After a refusal, so that someone who was just promoted is known at their next try."""
        if self._bot.id not in (self._known(chat) or {}):
            self.forget(chat)

    def _in_doubt(self, known: dict[int, ChatMember], user: int) -> bool:
        demotable = user in known and known[user].status != ChatMember.OWNER
        return demotable and self._bot.id not in known

    def _known(self, chat: int) -> dict[int, ChatMember] | None:
        roster = self._rosters.get(chat)
        return roster.admins if roster and roster.expires > monotonic() else None

    async def _fetch(self, chat: int) -> dict[int, ChatMember]:
        try:
            members = await self._bot.get_chat_administrators(chat, read_timeout=LOOKUP_TIMEOUT)
        except TelegramError as error:
            log.warning("Could not list the admins of %s, so nobody counts as one: %s", chat, error)
            self._rosters[chat] = Roster({}, monotonic() + FAILED_LIFE)
            return {}
        admins = {member.user.id: member for member in members}
        life = REPORTED_LIFE if self._bot.id in admins else UNREPORTED_LIFE
        self._rosters[chat] = Roster(admins, monotonic() + life)
        return admins
