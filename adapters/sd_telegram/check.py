"""What `check` reports. It never polls, because that would disconnect a running bot."""

from collections.abc import AsyncIterator, Sequence

from telegram import Bot, ChatMember, ChatMemberAdministrator, ChatMemberRestricted
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from sd_core.ports import Finding, proxy_for
from sd_telegram import client
from sd_telegram.address import Address
from sd_telegram.settings import Settings

PRIVACY = (
    "Privacy mode is on, so make the bot an admin of each group. Or turn it off with @BotFather's "
    "/setprivacy, then remove the bot and add it again."
)


async def check(settings: Settings, operators: Sequence[str]) -> list[Finding]:
    bot = client.make_bot(settings)
    try:
        async with bot.request:
            findings = [finding async for finding in _findings(bot, settings)]
            return findings + [await _operator(bot, each) for each in operators]
    except InvalidToken:
        return [Finding(False, client.BAD_TOKEN)]
    except TelegramError as error:
        cause = client.outage_cause(error)
        return [Finding(False, f"Cannot reach Telegram at {settings.api_url}: {cause}.")]


async def _findings(bot: Bot, settings: Settings) -> AsyncIterator[Finding]:
    me = await bot.get_me()
    proxy = proxy_for(settings.api_url, settings.proxy)
    yield Finding(True, f"Logged in as {me.name}{f', through the proxy {proxy}' if proxy else ''}.")
    if (await bot.get_webhook_info()).url:
        yield Finding(False, client.WEBHOOK)
    if not me.can_join_groups:
        yield Finding(False, "The bot may not join groups. Allow it: @BotFather's /setjoingroups.")
    if not me.can_read_all_group_messages:
        yield Finding(True, PRIVACY)
    if settings.allowed_chats is None:
        yield Finding(True, "Any group may use the bot. To limit that, set allowed_chats.")
    for chat in sorted(settings.allowed_chats or ()):
        yield await _rights_in(bot, chat)


async def _operator(bot: Bot, operator: str) -> Finding:
    user = Address.parse(operator).chat
    try:
        member = await bot.get_chat_member(user, user)
    except (BadRequest, Forbidden):
        advice = "Correct the id in operators, or have that person send the bot a message."
        return Finding(False, f"The bot has no chat with the operator {operator}. {advice}")
    return Finding(True, f"The operator {operator} is {member.user.name}.")


async def _rights_in(bot: Bot, chat: int) -> Finding:
    absent = Finding(False, f"The bot is not in group {chat}. Add it, or correct allowed_chats.")
    try:
        member = await bot.get_chat_member(chat, bot.id)
    except ChatMigrated as error:
        return await _rights_in(bot, error.new_chat_id)
    except (BadRequest, Forbidden):
        return absent
    match member:
        case ChatMember(status=ChatMember.LEFT | ChatMember.BANNED):
            return absent
        case ChatMemberRestricted(can_send_messages=False):
            return Finding(False, f"The bot may not write in group {chat}. Make it an admin.")
        case ChatMemberAdministrator(can_pin_messages=True):
            return Finding(True, f"The bot has all that it needs in group {chat}.")
        case ChatMemberAdministrator():
            pass
        case _ if not bot.can_read_all_group_messages:
            return Finding(False, f"The bot misses typed commands in {chat}. Make it an admin.")
    return Finding(True, f"The bot can play in group {chat}, but may not pin the status board.")
