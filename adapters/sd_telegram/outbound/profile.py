"""Sets the bot's description, and the rights that Telegram suggests when it is made an admin."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from telegram import Bot, ChatAdministratorRights
from telegram.constants import BotDescriptionLimit
from telegram.error import BadRequest

from sd_core.ports import Desk, plain
from sd_telegram.connection import NotFound
from sd_telegram.outbound.markup import shorten
from sd_telegram.retry import until_answered
from sd_telegram.settings import Settings

log = logging.getLogger(__name__)

_RIGHTS: dict[str, Any] = {
    "can_manage_chat": True,
    "can_pin_messages": True,
    "can_manage_topics": True,
}


class Profile:
    """The bot's profile. What its owner wrote with BotFather stays, unless a key replaces it."""

    def __init__(self, bot: Bot, desk: Desk, settings: Settings) -> None:
        self._bot = bot
        self._desk = desk
        self._settings = settings

    async def publish(self) -> None:
        for part in (self._description, self._short_description, self._suggested_rights):
            await _unless_refused(part)

    async def _description(self) -> None:
        await self._update(
            "description",
            self._settings.description,
            (await self._bot.get_my_description()).description,
            self._bot.set_my_description,
            BotDescriptionLimit.MAX_DESCRIPTION_LENGTH,
        )

    async def _short_description(self) -> None:
        await self._update(
            "short_description",
            self._settings.short_description,
            (await self._bot.get_my_short_description()).short_description,
            self._bot.set_my_short_description,
            BotDescriptionLimit.MAX_SHORT_DESCRIPTION_LENGTH,
        )

    async def _update(
        self,
        name: str,
        configured: str | None,
        current: str,
        write: Callable[[str], Awaitable[bool]],
        size: int,
    ) -> None:
        if configured is None and current not in ("", self._desk.recall(name)):
            return
        default = shorten(plain(self._desk.words(f"telegram.{name}")), size)
        wanted = (default if configured is None else configured).strip()
        if wanted != current:
            await write(wanted)
            await self._desk.remember({name: wanted})

    async def _suggested_rights(self) -> None:
        """Only once for each bot, so that its owner can change them afterwards."""
        if not self._desk.recall(key := f"suggested-rights:{self._bot.id}"):
            rights = ChatAdministratorRights.no_rights().to_dict() | _RIGHTS
            await self._bot.set_my_default_administrator_rights(ChatAdministratorRights(**rights))
            await self._desk.remember({key: "yes"})


async def _unless_refused(call: Callable[[], Awaitable[None]]) -> None:
    async def attempt() -> None:
        try:
            await call()
        except (BadRequest, NotFound) as error:  # The second is an older server's unknown method.
            log.warning("Telegram refused a change to the bot's profile: %s", error)

    await until_answered(attempt)
