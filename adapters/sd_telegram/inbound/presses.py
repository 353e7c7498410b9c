"""Hands button presses to the desk, and answers each one."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import telegram
from telegram import CallbackQuery
from telegram.constants import CallbackQueryLimit

from sd_core.ports import Desk, Press, Receipt, plain
from sd_telegram.address import ref_of
from sd_telegram.chats import Chats
from sd_telegram.inbound import reading
from sd_telegram.outbound.markup import shorten
from sd_telegram.retry import unless_refused

ANSWER_WITHIN = 15


@dataclass
class PressHandler:
    """Handles callback queries."""

    desk: Desk
    chats: Chats
    background: asyncio.TaskGroup

    async def pressed(self, query: CallbackQuery) -> None:
        self.background.create_task(_answer(query, await self._receive(query)))

    async def _receive(self, query: CallbackQuery) -> Receipt:
        sender, message = reading.account_of(query.from_user), query.message
        place = await self.chats.locate(message.chat, self._topic(message)) if message else None
        if not (message and place and self.chats.access.allows(place.chat)):
            return Receipt(False, plain(self.desk.words_for(sender.id, "telegram.not_served")))
        press = Press(
            id=f"press:{query.id}",
            ref=ref_of(message.chat.id, message.message_id),
            sender=sender,
            admin=await self.chats.admins.include(place.chat, query.from_user.id),
            room=await self.chats.room(message.chat, place),
            token=query.data or "",
            acknowledged=True,
        )
        receipt = await self.desk.receive(press)
        if receipt.accepted is False:
            self.chats.admins.forget_if_unreliable(place.chat)
        return receipt

    def _topic(self, message: telegram.MaybeInaccessibleMessage) -> int | None:
        """An inaccessible message does not name its topic, so each known topic is searched."""
        if isinstance(message, telegram.Message) and message.is_accessible:
            return reading.topic_of(message)
        ref = ref_of(message.chat.id, message.message_id)
        topics = self.chats.topics.of(message.chat.id)
        return next((place.topic for place in topics if self.desk.buttons(place.id, ref)), None)


async def _answer(query: CallbackQuery, receipt: Receipt) -> None:
    """A refusal is an alert, which stays until it is read. Any other notice fades by itself."""
    notice = shorten(receipt.notice, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
    answer = partial(query.answer, notice, show_alert=bool(notice) and receipt.accepted is False)
    with suppress(TimeoutError):
        await asyncio.wait_for(unless_refused("the answer to a press", answer), ANSWER_WITHIN)
