"""Sets the bot's descriptions, and the rights that Telegram suggests when it is made an admin."""

from functools import partial

from telegram import Bot, ChatAdministratorRights
from telegram.constants import BotDescriptionLimit

from sd_core.ports import Desk, plain
from sd_telegram.outbound.markup import shorten
from sd_telegram.retry import unless_refused
from sd_telegram.settings import Settings

_RIGHTS = ("can_manage_chat", "can_pin_messages", "can_manage_topics")
_LONGEST = {
    "description": BotDescriptionLimit.MAX_DESCRIPTION_LENGTH,
    "short_description": BotDescriptionLimit.MAX_SHORT_DESCRIPTION_LENGTH,
}
"""By the name that the setting, the phrase and the Bot API share."""


async def publish_profile(bot: Bot, desk: Desk, settings: Settings) -> None:
    for name in _LONGEST:
        describe = partial(_describe, bot, desk, name, getattr(settings, name))
        await unless_refused(f"the bot's {name}", describe)
    await unless_refused("the suggested rights", partial(_suggest_rights, bot, desk))


async def _describe(bot: Bot, desk: Desk, name: str, configured: str | None) -> None:
    """What the bot's owner wrote with BotFather stays, unless a key replaces it."""
    current = (await getattr(bot, f"get_my_{name}")())[name]
    if configured is None and current not in ("", desk.recall(name)):
        return
    default = shorten(plain(desk.words(f"telegram.{name}")), _LONGEST[name])
    wanted = (default if configured is None else configured).strip()
    if wanted != current:
        await getattr(bot, f"set_my_{name}")(wanted)
        await desk.remember({name: wanted})


async def _suggest_rights(bot: Bot, desk: Desk) -> None:
    """Only once for each bot, so that its owner can change them afterwards."""
    if not desk.recall(key := f"suggested-rights:{bot.id}"):
        rights = ChatAdministratorRights.no_rights().to_dict() | dict.fromkeys(_RIGHTS, True)
        await bot.set_my_default_administrator_rights(ChatAdministratorRights.de_json(rights))
        await desk.remember({key: "yes"})
