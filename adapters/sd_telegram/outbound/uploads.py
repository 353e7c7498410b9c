"""Sends a file in the form that people see with the fewest taps."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import telegram
from telegram import Bot, InputFile
from telegram.constants import FileSizeLimit, ParseMode

from sd_core.ports import Desk, File, Undeliverable
from sd_telegram.address import Address
from sd_telegram.outbound.calls import Calls
from sd_telegram.outbound.markup import to_html

log = logging.getLogger(__name__)

_Send = Callable[..., Awaitable[telegram.Message]]


class Uploads:
    """Sends a file as a photo, a video or a sound if Telegram takes it, else as a document."""

    def __init__(self, bot: Bot, desk: Desk, calls: Calls) -> None:
        self._bot = bot
        self._desk = desk
        self._calls = calls
        self._warned: dict[Address, str] = {}

    async def send(
        self, place: Address, file: File, parcel_id: str, options: dict[str, Any]
    ) -> telegram.Message:
        if send := self._as_media(file):
            try:
                async with self._calls.to(place):
                    return await send(**options)
            except Undeliverable as error:
                log.info("A file for %s goes as a document instead: %s", place.id, error)
        if file.spoiler and self._warned.get(place) != parcel_id:
            await self._warn(place)
            self._warned[place] = parcel_id  # A second attempt does not repeat the warning.
        # Without its real type, a picture gets no preview that would uncover it.
        document = _upload(file, "application/octet-stream" if file.spoiler else file.media_type)
        async with self._calls.to(place):
            return await self._bot.send_document(
                document=document, disable_content_type_detection=True, **options
            )

    def _as_media(self, file: File) -> _Send | None:
        """None if Telegram would not show or play this file, or could not cover it."""
        bot, upload = self._bot, _upload(file, file.media_type)
        seconds = None if file.seconds is None else round(file.seconds)
        moving: dict[str, Any] = {
            "duration": seconds,
            "width": file.width,
            "height": file.height,
            "has_spoiler": file.spoiler or None,
        }
        match file.kind, file.media_type.partition(";")[0]:
            case "image", "image/jpeg" | "image/png" | "image/webp" if (
                len(file.content) <= FileSizeLimit.PHOTOSIZE_UPLOAD
            ):
                return partial(bot.send_photo, photo=upload, has_spoiler=file.spoiler or None)
            case "image", "image/gif":
                return partial(bot.send_animation, animation=upload, **moving)
            case "video", "video/mp4":
                return partial(bot.send_video, video=upload, **moving)
            case "voice", "audio/ogg" | "audio/mpeg" | "audio/mp4" if not file.spoiler:
                return partial(bot.send_voice, voice=upload, duration=seconds)
            case "audio", "audio/mpeg" | "audio/mp4" if not file.spoiler:
                return partial(bot.send_audio, audio=upload, duration=seconds)
        return None

    async def _warn(self, place: Address) -> None:
        warning = to_html(self._desk.words_for(place.id, "telegram.spoiler_follows"))
        async with self._calls.to(place):
            await self._bot.send_message(
                place.chat, warning, ParseMode.HTML, message_thread_id=place.topic
            )


def _upload(file: File, media_type: str) -> InputFile:
    upload = InputFile(file.content, filename=file.name)
    upload.mimetype = media_type
    return upload
