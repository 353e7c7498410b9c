"""Caches each group's admins, so that Telegram is not asked before every command.

Telegram reports promotions and demotions only to a bot that is an admin itself. In other groups
the cache may be out of date, so anyone whom it calls an admin is checked again.
"""

import logging
from time import monotonic
from typing import NamedTuple

from telegram import Bot, ChatMember, ChatMemberAdministrator
from telegram.error import TelegramError

from sd_telegram.address import is_group
from sd_telegram.client import LOOKUP_TIMEOUT

log = logging.getLogger(__name__)

# Seconds that a list is kept.
TTL_AS_ADMIN, TTL_AS_MEMBER, TTL_AFTER_FAILURE = 3600, 60, 15


class _Cached(NamedTuple):
    admins: dict[int, ChatMember]
    """Empty if Telegram did not answer."""
    expires: float


class Admins:
    """The admins of each group, and the bot's own rights there."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._cache: dict[int, _Cached] = {}

    async def include(self, chat: int, user: int) -> bool:
        if not is_group(chat):
            return False
        if self._may_be_demoted(chat, user):
            self.forget(chat)
        return user in await self._list(chat)

    async def surely_exclude(self, group: int, user: int) -> bool:
        """False if the user is an admin, and also if Telegram did not answer."""
        admins = await self._list(group)
        return bool(admins) and user not in admins

    async def own_rights(self, group: int) -> ChatMemberAdministrator | None:
        member = (await self._list(group)).get(self._bot.id)
        return member if isinstance(member, ChatMemberAdministrator) else None

    def forget(self, chat: int) -> None:
        self._cache.pop(chat, None)

    def forget_if_unreliable(self, chat: int) -> None:
        """Call after a refused command, so that a new admin is known at their next try."""
        if self._bot.id not in (self._cached(chat) or {}):
            self.forget(chat)

    def _may_be_demoted(self, chat: int, user: int) -> bool:
        admins = self._cached(chat) or {}
        can_be = user in admins and admins[user].status != ChatMember.OWNER
        return can_be and self._bot.id not in admins

    def _cached(self, chat: int) -> dict[int, ChatMember] | None:
        cached = self._cache.get(chat)
        return cached.admins if cached and cached.expires > monotonic() else None

    async def _list(self, group: int) -> dict[int, ChatMember]:
        if (admins := self._cached(group)) is not None:
            return admins
        try:
            members = await self._bot.get_chat_administrators(group, read_timeout=LOOKUP_TIMEOUT)
        except TelegramError as error:
            log.warning("Cannot list the admins of %s, so nobody counts as one: %s", group, error)
            admins, ttl = {}, TTL_AFTER_FAILURE
        else:
            admins = {member.user.id: member for member in members}
            ttl = TTL_AS_ADMIN if self._bot.id in admins else TTL_AS_MEMBER
        self._cache[group] = _Cached(admins, monotonic() + ttl)
        return admins
