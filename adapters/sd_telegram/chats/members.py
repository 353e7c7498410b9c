"""Where people stand with a group. Telegram reports every change only to a bot that is an admin."""

import logging
import time
from typing import NamedTuple

from telegram import Bot, ChatMember, ChatMemberBanned, ChatMemberRestricted
from telegram.error import TelegramError

from sd_core.ports import Standing
from sd_telegram.address import is_group
from sd_telegram.chats.migrations import Migrations

log = logging.getLogger(__name__)

# Seconds that an answer is kept, and also the lack of one.
TTL = 10
# Short, because the updates of all chats wait meanwhile.
PATIENCE = 1.5
# Moderation bots remove someone with a ban that ends within this many seconds.
BRIEF_BAN = 600


class _Cached(NamedTuple):
    standing: Standing | None
    expires: float


class Members:
    """Asks Telegram, unless it has just been asked or has just told."""

    def __init__(self, bot: Bot, migrations: Migrations) -> None:
        self._bot = bot
        self._migrations = migrations
        self._cache: dict[tuple[int, int], _Cached] = {}
        """By group and user, the oldest first."""

    async def standing(self, group: int, user: int) -> Standing | None:
        if not is_group(group):
            return None
        cached = self._cache.get((self._migrations.current(group), user))
        if cached and cached.expires > time.monotonic():
            return cached.standing
        return await self.ask(group, user)

    async def ask(self, group: int, user: int) -> Standing | None:
        group = self._migrations.current(group)
        try:
            member = await self._bot.get_chat_member(
                group, user, connect_timeout=PATIENCE, read_timeout=PATIENCE
            )
        except TelegramError as error:
            log.info("Cannot learn who is in %s: %s", group, error)
            standing = None
        else:
            standing = standing_of(member)
        self.note(group, user, standing)
        return standing

    def note(self, group: int, user: int, standing: Standing | None) -> None:
        cache, now = self._cache, time.monotonic()
        while cache and cache[oldest := next(iter(cache))].expires <= now:
            del cache[oldest]
        cache.pop((group, user), None)
        cache[group, user] = _Cached(standing, now + TTL)

    def heard_from(self, group: int, user: int) -> None:
        """A large group announces nobody, so this may be the only sign that they are back."""
        if (cached := self._cache.get((group, user))) and cached.standing is not Standing.PRESENT:
            del self._cache[group, user]


def standing_of(member: ChatMember) -> Standing:
    match member:
        case ChatMemberBanned():
            ends = member.until_date.timestamp()  # At 0 it never does.
            return Standing.LEFT if 0 < ends < time.time() + BRIEF_BAN else Standing.BANNED
        case ChatMember(status=ChatMember.LEFT) | ChatMemberRestricted(is_member=False):
            return Standing.LEFT
    return Standing.PRESENT
