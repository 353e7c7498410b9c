"""Every call that changes a chat passes here, to be counted and to have its faults named."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from sd_core.ports import RateLimited, RetryLater, Undeliverable, Unreachable
from sd_telegram.chats import Chats
from sd_telegram.client import pause_asked, says
from sd_telegram.pacing import Pacer

# Refusals that last only until someone opens the chat or lets the bot speak.
_SHUT_OUT = (
    "chat not found",
    "peer_id_invalid",
    "topic_closed",
    "chat_write_forbidden",
    "rights to send text messages",
    "no rights to send a message",
)


class Calls:
    def __init__(self, pacer: Pacer, chats: Chats) -> None:
        self._pacer = pacer
        self._chats = chats

    @asynccontextmanager
    async def to(self, chat: int, *, counted: bool = True) -> AsyncIterator[None]:
        """Surrounds one call, and raises the core's word for what went wrong with it."""
        try:
            with self._pacer.counting(chat) if counted else nullcontext():
                yield
        except RetryAfter as error:
            self._pacer.pause(chat, pause_asked(error))
            raise RateLimited from None
        except ChatMigrated as error:
            await self._chats.move(chat, error.new_chat_id)
            raise RetryLater("the group became a supergroup") from None
        except TelegramError as error:
            raise _fault(error)(error.message) from None


def _fault(error: TelegramError) -> type[Exception]:
    if isinstance(error, Forbidden) or says(error, *_SHUT_OUT):
        return Unreachable
    if isinstance(error, BadRequest) or says(error, "too large"):
        return Undeliverable
    # A revoked token waits here too: the poll meets it as well, and tells the admin.
    return RetryLater
