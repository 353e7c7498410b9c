"""Counts each call to a chat against the rate limits, and turns its errors into the core's."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from time import monotonic

from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from sd_core.ports import RateLimited, RetryLater, TopicClosed, Undeliverable, Unreachable
from sd_telegram.address import Address
from sd_telegram.chats.migrations import Migrations
from sd_telegram.client import pause_asked, says
from sd_telegram.outbound.pacing import Pacer

log = logging.getLogger(__name__)

_TOPIC_IS_CLOSED = ("topic_closed", "topic_deleted", "message thread not found")
# These last only until someone opens the chat or lets the bot write.
_CANNOT_WRITE = (
    "chat not found",
    "peer_id_invalid",
    "chat_write_forbidden",
    "chat_restricted",
    "rights to send text messages",
    "no rights to send a message",
    "no write access",
)


class Deferred(Exception):
    """A call that the chat can do without was not made, since Telegram has asked for a wait."""


@dataclass
class Calls:
    """The wrapper around every call that changes a chat."""

    pacer: Pacer
    migrations: Migrations
    _free_at: dict[tuple[str, int], float] = field(default_factory=dict)
    """By kind and chat, when an extra call may be made again."""

    @asynccontextmanager
    async def to(
        self, place: Address, *, counted: bool = True, extra: str = ""
    ) -> AsyncIterator[None]:
        """Wraps one call. A 429 pauses the chat, or for an `extra` only the calls of that kind.

        Telegram limits menus, pins and reactions apart from messages, and may ask for a wait of
        days. Meanwhile they are refused here, and the room's next board tries again.
        """
        limit = extra, 0 if extra == "menus" else place.chat
        if self._free_at.get(limit, 0) > monotonic():
            raise Deferred(f"{extra} must wait")
        try:
            with self.pacer.counting(place.chat) if counted else nullcontext():
                yield
        except RetryAfter as error:
            pause = pause_asked(error)
            log.info("Telegram asks %s to wait %g s, in %s", extra or "messages", pause, place.id)
            if extra:
                self._free_at[limit] = monotonic() + pause
                raise Deferred(f"{extra} must wait") from None
            self.pacer.pause(place.chat, pause)
            raise RateLimited from None
        except ChatMigrated as error:
            await self.migrations.record(place.chat, error.new_chat_id)
            raise RetryLater("the group became a supergroup") from None
        except TelegramError as error:
            raise _fault(error)(error.message) from None


def _fault(error: TelegramError) -> type[Exception]:
    if says(error, *_TOPIC_IS_CLOSED):
        return TopicClosed
    if isinstance(error, Forbidden) or says(error, *_CANNOT_WRITE):
        return Unreachable
    if isinstance(error, BadRequest) or says(error, "too large"):
        return Undeliverable
    # This includes a revoked token. The poll gets the same error, and reports it to the admin.
    return RetryLater
