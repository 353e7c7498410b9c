"""Each room's status board: one silent message, pinned if the bot may, and edited in place."""

import logging
from dataclasses import dataclass
from zlib import crc32

from msgspec import Struct, json
from msgspec.structs import replace
from telegram import Bot
from telegram.constants import MessageLimit, ParseMode

from sd_core.ports import Desk, Text, Undeliverable, excerpt, plain, stacked, utf16_length
from sd_telegram.address import Address
from sd_telegram.chats.admins import Admins
from sd_telegram.client import NO_PREVIEW, says
from sd_telegram.outbound.calls import Calls
from sd_telegram.outbound.markup import shorten, to_html, without_mentions

log = logging.getLogger(__name__)


class Posted(Struct, frozen=True):
    """What is stored about a room's board."""

    message: int
    checksum: int = 0
    """Not the text, whose names would outlast a player's wish to be forgotten."""
    pinned: bool = False


@dataclass
class Boards:
    """Posts, edits and pins the boards."""

    bot: Bot
    desk: Desk
    calls: Calls
    admins: Admins

    async def show(self, place: Address, text: Text) -> None:
        try:
            await self._show(place, to_html(without_mentions(self._clipped(place, text))))
        except Undeliverable as error:
            log.warning("Telegram refused the board of %s: %s", place.id, error)

    def _clipped(self, place: Address, text: Text) -> Text:
        """A board that is too long keeps the lines that fit, and says where to find the rest."""
        whole = plain(text)
        if utf16_length(whole) <= MessageLimit.MAX_TEXT_LENGTH:
            return text
        note = self.desk.words_for(place.id, "telegram.board_continues")
        fitting = shorten(whole, MessageLimit.MAX_TEXT_LENGTH - utf16_length(plain(note)) - 1)
        return stacked(excerpt(text, 0, len(fitting.rpartition("\n")[0] or fitting[:-1])), note)

    async def _show(self, place: Address, html: str) -> None:
        posted = json.decode(self.desk.recall(_key(place)) or "null", type=Posted | None)
        if posted and posted.checksum != crc32(html.encode()):
            posted = await self._edit(place, posted, html)
        posted = posted or await self._post(place, html)
        rights = None if posted.pinned else await self.admins.own_rights(place.chat)
        if rights and rights.can_pin_messages:
            async with self.calls.to(place, extra="pins"):
                await self.bot.pin_chat_message(
                    place.chat, posted.message, disable_notification=True
                )
            await self._store(place, replace(posted, pinned=True))

    async def _post(self, place: Address, html: str) -> Posted:
        async with self.calls.to(place):
            message = await self.bot.send_message(
                place.chat,
                html,
                ParseMode.HTML,
                message_thread_id=place.topic,
                link_preview_options=NO_PREVIEW,
                disable_notification=True,
            )
        return await self._store(place, Posted(message.id, crc32(html.encode())))

    async def _edit(self, place: Address, posted: Posted, html: str) -> Posted | None:
        """None if someone has deleted the board."""
        try:
            async with self.calls.to(place):
                await self.bot.edit_message_text(
                    html,
                    place.chat,
                    posted.message,
                    parse_mode=ParseMode.HTML,
                    link_preview_options=NO_PREVIEW,
                )
        except Undeliverable as error:
            if says(error, "to edit not found", "can't be edited", "message_id_invalid"):
                return None
            if not says(error, "not modified"):
                raise
        return await self._store(place, replace(posted, checksum=crc32(html.encode())))

    async def _store(self, place: Address, posted: Posted) -> Posted:
        await self.desk.remember({_key(place): json.encode(posted).decode()})
        return posted


def _key(place: Address) -> str:
    return f"board:{place.id}"
