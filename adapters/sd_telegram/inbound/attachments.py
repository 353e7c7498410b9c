"""Describes the file in a message, or names what the message holds instead of text."""

from typing import Any

import telegram

from sd_core.ports import Attachment

# A message's field, the kind of file in it, and a name and type for when Telegram gives none.
# An animation also fills `document`, and a venue `location`, so the order matters.
_FILES = (
    ("photo", "image", "photo.jpg", "image/jpeg"),
    ("sticker", "image", "sticker.webp", "image/webp"),
    ("voice", "voice", "voice.ogg", "audio/ogg"),
    ("audio", "audio", "audio.mp3", "audio/mpeg"),
    ("video", "video", "video.mp4", "video/mp4"),
    ("video_note", "video", "video.mp4", "video/mp4"),
    ("animation", "video", "animation.mp4", "video/mp4"),
    ("document", "file", "file", "application/octet-stream"),
)
# A field that cannot be relayed, and its attribute that names it.
_ONLY_NAMED = {
    "sticker": "emoji",
    "venue": "title",
    "location": "",
    "contact": "first_name",
    "game": "title",
    "checklist": "title",
    "story": "",
    "paid_media": "",
    "invoice": "title",
    "giveaway": "",
}


def attachment_of(message: telegram.Message) -> Attachment | None:
    for field, kind, name, media_type in _FILES:
        if file := _file_in(message, field):
            return Attachment(
                kind,
                name=file.get("file_name") or name,
                source=file["file_id"],
                media_type=file.get("mime_type") or media_type,
                size=file.get("file_size"),
                spoiler=bool(message.has_media_spoiler),
                seconds=file.get("duration"),
                # A video note is round, and has only a `length`.
                width=file.get("width") or file.get("length"),
                height=file.get("height") or file.get("length"),
            )
    for field, label in _ONLY_NAMED.items():
        if found := getattr(message, field):
            kind = field.replace("_", " ")
            return Attachment(kind, getattr(found, label, None) or kind)
    return None


def _file_in(message: telegram.Message, field: str) -> dict[str, Any] | None:
    """Of a photo, the largest size. A sticker counts only if it is a still picture."""
    found = getattr(message, field)
    if not found or (field == "sticker" and (found.is_animated or found.is_video)):
        return None
    file: telegram.TelegramObject = max(found, key=lambda s: s.width) if field == "photo" else found
    return file.to_dict()
