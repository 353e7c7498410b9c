"""Each room's status board: one silent message, pinned if the bot may, and edited in place."""

from contextlib import suppress

from msgspec import Struct, json
from msgspec.structs import replace
from telegram import Bot, LinkPreviewOptions
from telegram.constants import ParseMode

from sd_core.ports import Desk, Text, Undeliverable
from sd_telegram.address import Address
from sd_telegram.admins import Admins
from sd_telegram.calls import Calls
from sd_telegram.client import says
from sd_telegram.markup import to_html

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class Posted(Struct, frozen=True):
    message: int
    html: str
    pinned: bool = False


class Boards:
    def __init__(self, bot: Bot, desk: Desk, calls: Calls, admins: Admins) -> None:
        self._bot = bot
        self._desk = desk
        self._calls = calls
        self._admins = admins

    async def show(self, place: Address, text: Text) -> None:
        html = to_html(tuple(replace(span, mention="") for span in text))
        posted = json.decode(self._desk.recall(_key(place)) or "null", type=Posted | None)
        if posted and posted.html != html:
            posted = await self._edit(place, replace(posted, html=html))
        posted = posted or await self._post(place, html)
        if not posted.pinned:
            await self._pin(place, posted)

    async def _post(self, place: Address, html: str) -> Posted:
        async with self._calls.to(place.chat):
            message = await self._bot.send_message(
                place.chat,
                html,
                ParseMode.HTML,
                message_thread_id=place.topic,
                link_preview_options=NO_PREVIEW,
                disable_notification=True,
            )
        return await self._keep(place, Posted(message.id, html))

    async def _edit(self, place: Address, posted: Posted) -> Posted | None:
        """None if someone has deleted the board."""
        try:
            async with self._calls.to(place.chat):
                await self._bot.edit_message_text(
                    posted.html,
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
        return await self._keep(place, posted)

    async def _pin(self, place: Address, posted: Posted) -> None:
        rights = await self._admins.own_rights(place.chat)
        if rights and rights.can_pin_messages:
            with suppress(Undeliverable):  # The right or the board has just gone.
                async with self._calls.to(place.chat):
                    await self._bot.pin_chat_message(
                        place.chat, posted.message, disable_notification=True
                    )
                await self._keep(place, replace(posted, pinned=True))

    async def _keep(self, place: Address, posted: Posted) -> Posted:
        await self._desk.remember({_key(place): json.encode(posted).decode()})
        return posted


def _key(place: Address) -> str:
    return f"board:{place.id}"
