"""Telegram groups, forum topics and private chats, on python-telegram-bot.

`inbound` reads updates, `outbound` sends, and `chats` holds what both need to know about a chat.
The library is imported only when Telegram is configured.
"""

from collections.abc import Sequence
from pathlib import Path

from sd_core.ports import Adapter, Desk, Finding, Platform, Question, hookimpl, load_wording
from sd_telegram.settings import Settings


@hookimpl
def platform() -> Platform:
    return Platform(
        title="Telegram",
        settings=Settings,
        connect=_connect,
        check=_check,
        secrets=("token",),
        reloadable=("allowed_chats",),
        questions=(
            Question("token", "The bot's token, from @BotFather"),
            Question(
                "allowed_chats",
                "Ids of the groups that may use the bot, such as -1001234567890 (empty: any group)",
                required=False,
            ),
        ),
        account_pattern=r"[1-9][0-9]*",
        account_example="12345",
        ascii_commands=True,
        wording=load_wording(__file__),
    )


def _connect(settings: Settings, desk: Desk) -> Adapter:
    from sd_telegram.adapter import TelegramAdapter

    return TelegramAdapter(settings, desk)


async def _check(settings: Settings, folder: Path, operators: Sequence[str]) -> Sequence[Finding]:
    from sd_telegram.check import check

    return await check(settings, operators)
