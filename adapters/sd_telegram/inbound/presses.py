"""Hands button presses to the desk, and answers each one."""

import asyncio
import logging
from contextlib import suppress

import telegram
from telegram import CallbackQuery
from telegram.constants import CallbackQueryLimit
from telegram.error import BadRequest

from sd_core.ports import Desk, Press, Receipt, plain
from sd_telegram.address import ref_of
from sd_telegram.chats import Chats
from sd_telegram.inbound import reading
from sd_telegram.outbound.markup import shorten
from sd_telegram.retry import until_answered

log = logging.getLogger(__name__)

ANSWER_WITHIN = 15


class PressHandler:
    """Handles callback queries."""

    def __init__(self, desk: Desk, chats: Chats, background: asyncio.TaskGroup) -> None:
        self._desk = desk
        self._chats = chats
        self._background = background

    async def pressed(self, query: CallbackQuery) -> None:
        self._background.create_task(_answer(query, await self._receive(query)))

    async def _receive(self, query: CallbackQuery) -> Receipt:
        sender, message = reading.account_of(query.from_user), query.message
        place = await self._chats.locate(message.chat, self._topic(message)) if message else None
        if not (message and place and self._chats.access.allows(place.chat)):
            return Receipt(False, plain(self._desk.words_for(sender.id, "telegram.not_served")))
        press = Press(
            id=f"press:{query.id}",
            ref=ref_of(message.chat.id, message.message_id),
            sender=sender,
            admin=await self._chats.admins.include(place.chat, query.from_user.id),
            room=await self._chats.room(message.chat, place),
            token=query.data or "",
            acknowledged=True,
        )
        receipt = await self._desk.receive(press)
        if receipt.accepted is False:
            self._chats.admins.forget_if_unreliable(place.chat)
        return receipt

    def _topic(self, message: telegram.MaybeInaccessibleMessage) -> int | None:
        """An inaccessible message does not name its topic, so each known topic is searched."""
        if isinstance(message, telegram.Message) and message.is_accessible:
            return reading.topic_of(message)
        ref = ref_of(message.chat.id, message.message_id)
        topics = self._chats.topics.of(message.chat.id)
        return next((place.topic for place in topics if self._desk.buttons(place.id, ref)), None)


async def _answer(query: CallbackQuery, receipt: Receipt) -> None:
    """A refusal is an alert, which stays until it is read. Any other notice fades by itself."""
    notice = shorten(receipt.notice, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)

    async def attempt() -> None:
        try:
            await query.answer(notice, show_alert=bool(notice) and receipt.accepted is False)
        except BadRequest as error:  # The press is too old, perhaps made while the bot was down.
            log.info("Telegram refused the answer to a press: %s", error)

    with suppress(TimeoutError):
        await asyncio.wait_for(until_answered(attempt), ANSWER_WITHIN)
