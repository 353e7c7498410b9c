"""The adapter itself: it joins the parts, and turns each parcel into one call."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

import telegram
from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, ReplyParameters
from telegram.constants import MessageLimit, ParseMode
from telegram.helpers import create_deep_linked_url

from sd_core.ports import (
    Adapter,
    Attachment,
    Board,
    Button,
    Desk,
    File,
    Limits,
    Parcel,
    Problem,
    Undeliverable,
    plain,
)
from sd_telegram.address import Address, ref_of
from sd_telegram.admins import Admins
from sd_telegram.boards import NO_PREVIEW, Boards
from sd_telegram.calls import Calls
from sd_telegram.chats import Chats
from sd_telegram.client import fetch_file, make_bot, says
from sd_telegram.keyboards import keyboard
from sd_telegram.markup import to_html
from sd_telegram.menus import Menus
from sd_telegram.pacing import Pacer
from sd_telegram.polling import batches
from sd_telegram.reception import Reception
from sd_telegram.retrying import until_answered
from sd_telegram.settings import Settings

INVITATIONS_KEPT = 20


class TelegramAdapter(Adapter):
    limits = Limits(
        size=int(MessageLimit.MAX_TEXT_LENGTH), caption=int(MessageLimit.CAPTION_LENGTH)
    )

    def __init__(self, settings: Settings, desk: Desk) -> None:
        desk.conceal(settings.token.partition(":")[2])  # A URL may spell the colon as %3A.
        self._desk = desk
        self._bot = make_bot(settings)
        self._pacer = Pacer(settings.pace)
        self._chats = Chats(desk, settings.allowed_chats)
        self._admins = Admins(self._bot)
        self._calls = Calls(self._pacer, self._chats)
        self._menus = Menus(self._bot, desk, self._calls)
        self._boards = Boards(self._bot, desk, self._calls, self._admins)

    async def listen(self) -> None:
        try:
            async with self._bot.request, asyncio.TaskGroup() as errands:
                await until_answered(self._bot.get_me)
                errands.create_task(self._menus.publish_defaults())
                reception = Reception(self._bot, self._desk, self._chats, self._admins, errands)
                async with aclosing(batches(self._bot, self._desk.listening)) as poll:
                    async for updates in poll:
                        await reception.take(updates)
        except* Problem as problems:
            raise problems.exceptions[0] from None

    def delay(self, to: str, *, spare: bool) -> float:
        return self._pacer.delay(Address.parse(to).chat, spare=spare)

    def shared_delay(self, *, spare: bool) -> float:
        return self._pacer.shared_delay(spare=spare)

    async def send(self, parcel: Parcel) -> str:
        place, html = Address.parse(parcel.to), to_html(parcel.text)
        quoted = place.message(parcel.reply_to)
        reply = ReplyParameters(quoted, allow_sending_without_reply=True) if quoted else None
        markup = self._keyboard(parcel.buttons, invite=bool(parcel.invite))
        prompt = ForceReply(selective=not parcel.private) if parcel.prompt else None
        envelope: dict[str, Any] = {
            "chat_id": place.chat,
            "message_thread_id": place.topic,
            "parse_mode": ParseMode.HTML,
            "reply_markup": markup or prompt,
            "reply_parameters": reply,
        }
        async with self._calls.to(place.chat):
            if parcel.file:
                message = await self._upload(parcel.file, caption=html, **envelope)
            else:
                message = await self._bot.send_message(
                    text=html, link_preview_options=_preview(parcel), **envelope
                )
        ref = ref_of(place.chat, message.id)
        if parcel.invite:
            refs = [*self._invitations(parcel.to), ref][-INVITATIONS_KEPT:]
            await self._desk.remember({f"invitations:{parcel.to}": " ".join(refs)})
        return ref

    async def edit(self, ref: str, parcel: Parcel) -> None:
        html = to_html(parcel.text)
        invite = bool(parcel.invite) or ref in self._invitations(parcel.to)
        form: dict[str, Any] = {
            "parse_mode": ParseMode.HTML,
            "reply_markup": self._keyboard(parcel.buttons, invite=invite),
        }
        try:
            async with self._changing(parcel.to, ref) as (chat, message):
                await self._bot.edit_message_text(
                    html, chat, message, link_preview_options=_preview(parcel), **form
                )
        except Undeliverable as error:
            if not says(error, "no text in the message"):
                raise
            async with self._changing(parcel.to, ref) as (chat, message):
                await self._bot.edit_message_caption(chat, message, caption=html, **form)

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        markup = self._keyboard(buttons, invite=ref in self._invitations(to))
        async with self._changing(to, ref) as (chat, message):
            await self._bot.edit_message_reply_markup(chat, message, reply_markup=markup)

    async def delete(self, to: str, ref: str) -> None:
        async with self._changing(to, ref) as (chat, message):
            await self._bot.delete_message(chat, message)

    async def show_board(self, to: str, board: Board) -> None:
        place = Address.parse(to)
        await self._menus.follow(place, board.menu)
        if board.text:
            await self._boards.show(place, board.text)

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        return await fetch_file(self._bot, attachment.source, limit)

    @asynccontextmanager
    async def _changing(self, to: str, ref: str) -> AsyncIterator[tuple[int, int]]:
        """Surrounds a change to a message, for which being so already is success."""
        place = Address.parse(to)
        if (message := place.message(ref)) is None:
            raise Undeliverable("the message stayed behind when the group became a supergroup")
        try:
            async with self._calls.to(place.chat):
                yield place.chat, message
        except Undeliverable as error:
            if not says(error, "not modified", "to delete not found"):
                raise

    async def _upload(self, file: File, **envelope: Any) -> telegram.Message:
        """Whatever Telegram would convert, as it does every photo, goes as a document."""
        upload = telegram.InputFile(file.content, filename=file.name)
        upload.mimetype = file.media_type
        match file.kind, file.media_type.partition(";")[0]:
            case "voice", "audio/ogg" | "audio/mpeg" | "audio/mp4":
                return await self._bot.send_voice(voice=upload, **envelope)
            case "audio", "audio/mpeg" | "audio/mp4":
                return await self._bot.send_audio(audio=upload, **envelope)
            case "video", "video/mp4":
                return await self._bot.send_video(video=upload, **envelope)
            case _:
                return await self._bot.send_document(
                    document=upload, disable_content_type_detection=True, **envelope
                )

    def _keyboard(self, buttons: Sequence[Button], *, invite: bool) -> InlineKeyboardMarkup | None:
        if not invite:
            return keyboard(buttons, None)
        # The payload grants nothing: whoever follows the link gets only what waits for them.
        url = create_deep_linked_url(self._bot.username, "play")
        label = plain(self._desk.words("telegram.private_chat"))
        return keyboard(buttons, InlineKeyboardButton(label, url=url))

    def _invitations(self, to: str) -> list[str]:
        """The latest messages there that link to the private chat: edits must keep that link."""
        return (self._desk.recall(f"invitations:{to}") or "").split()


def _preview(parcel: Parcel) -> telegram.LinkPreviewOptions | None:
    return None if parcel.relayed else NO_PREVIEW
