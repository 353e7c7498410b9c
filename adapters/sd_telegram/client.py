"""Creates the library's `Bot`, replaces two of its calls, and reads its errors."""

from datetime import timedelta
from typing import Any

from telegram import Bot, LinkPreviewOptions, Update
from telegram.error import BadRequest, Conflict, RetryAfter, TelegramError

from sd_core.ports import RetryLater, TooLarge, Undeliverable, proxy_for
from sd_telegram.connection import Connection, NotFound, Outage
from sd_telegram.settings import Settings

BATCH = 100
# Long, because a message that timed out is sent again, although it may have arrived.
TIMEOUT = 15
# Seconds that the answer to a poll may be late.
POLL_TIMEOUT = 5
# Short, because the updates of all chats wait during a lookup.
LOOKUP_TIMEOUT = 3
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
UPDATES = (
    Update.MESSAGE,
    Update.EDITED_MESSAGE,
    Update.MESSAGE_REACTION,
    Update.CALLBACK_QUERY,
    Update.MY_CHAT_MEMBER,
    Update.CHAT_MEMBER,
)

BAD_TOKEN = (
    "Telegram rejects the bot's token: it is wrong or was revoked. Ask @BotFather for /token, "
    "and put that under [telegram] or in SHOTGUN_DIARIES_TELEGRAM_TOKEN."
)
WEBHOOK = (
    "Telegram sends this bot's messages to a webhook, so they cannot be fetched from here. Remove "
    "it with the Bot API's deleteWebhook, or ask @BotFather for a new bot."
)
SECOND_POLLER = (
    "another program is polling with this bot's token. Stop it, or have @BotFather /revoke the "
    "token and use the new one here"
)


def make_bot(settings: Settings) -> Bot:
    """Do not call its `initialize`, whose error quotes the token. Close its `request` after use."""
    server = settings.api_url.rstrip("/")
    connection = Connection(proxy_for(server, settings.proxy), TIMEOUT)
    return Bot(settings.token, f"{server}/bot", f"{server}/file/bot", connection, connection)


async def fetch_updates(bot: Bot, offset: int | None, wait: int) -> list[dict[str, Any]]:
    """Raw updates, because `Bot.get_updates` loses a whole batch if one cannot be read."""
    updates: list[dict[str, Any]] = await bot.do_api_request(
        "getupdates",  # In lower case, or the library warns that it has a method for this.
        {"offset": offset, "limit": BATCH, "timeout": wait, "allowed_updates": UPDATES},
        read_timeout=wait + POLL_TIMEOUT,
    )
    return updates


async def fetch_file(bot: Bot, file_id: str, limit: int) -> bytes:
    """Telegram serves no file of over 20 MB, so even one of unknown size fits in memory."""
    try:
        file = await bot.get_file(file_id)
        if (file.file_size or 0) > limit:
            raise TooLarge
        if not (file.file_path and file.file_path.startswith("http")):
            raise Undeliverable("the Bot API server gave no link to the file")
        content = await bot.request.retrieve(file.file_path)
    except (BadRequest, NotFound) as error:
        raise (TooLarge if says(error, "too big") else Undeliverable)(error.message) from None
    except TelegramError as error:
        raise RetryLater(f"the download failed: {outage_cause(error)}") from None
    if len(content) > limit:
        raise TooLarge
    return content


def says(error: Exception, *phrases: str) -> bool:
    """Telegram tells most faults apart only by their description."""
    return any(phrase in str(error).lower() for phrase in phrases)


def outage_cause(error: TelegramError) -> str:
    """A fixed text, because the error's own may quote a URL or a proxy's page."""
    if isinstance(error, Conflict):
        return WEBHOOK.rstrip(".") if is_webhook(error) else SECOND_POLLER
    if isinstance(error, Outage):
        return error.message
    return "the Bot API server answers with an error"


def is_refusal(error: TelegramError) -> bool:
    """A poll was displaced, or a proxy has lost its route. Either may be over at the next try."""
    return isinstance(error, Conflict | NotFound)


def is_webhook(error: TelegramError) -> bool:
    return isinstance(error, Conflict) and says(error, "webhook is active")


def pause_asked(error: RetryAfter) -> float:
    pause = error.retry_after
    return pause.total_seconds() if isinstance(pause, timedelta) else pause
