"""Describes the file in a message, or names what the message holds instead of text."""

from typing import Any

import telegram

from sd_core.ports import Attachment
from sd_telegram.inbound import rich

LATER = "later_pieces"
"""The adapter's own field, in which a post's first message carries the others."""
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
# How the fields of service messages start. Those are Telegram's words, and no person's.
_SERVICE = (
    *("new_chat_", "left_chat_", "delete_chat_", "group_chat_", "supergroup_chat_", "chat_"),
    *("pinned_", "migrate_", "forum_topic_", "general_forum_topic_", "video_chat_", "community_"),
    *("message_auto_delete_", "boost_", "checklist_tasks_", "poll_option_", "giveaway_"),
    *("gift", "unique_gift", "proximity_", "write_access_", "connected_", "managed_bot_"),
    *("paid_message_", "direct_message_price_", "suggested_post_"),
)
# The library keeps these among the fields that it does not know, but they are no content.
_ENVELOPE = ("forward_", "receiver_", LATER)


def attachment_of(message: telegram.Message) -> Attachment | None:
    """Of a rich message's files, the first."""
    if files := rich_files(message):
        return files[0]
    if message.effective_attachment and (
        found := _file_among(message.to_dict(), "has_media_spoiler")
    ):
        return found
    for field, label in _ONLY_NAMED.items():
        if thing := getattr(message, field):
            kind = field.replace("_", " ")
            return Attachment(kind, getattr(thing, label, None) or kind)
    return None


def rich_files(message: telegram.Message) -> list[Attachment]:
    blocks = rich.blocks_in(message.api_kwargs.get(rich.FIELD))
    files = (_file_among(b | {"voice": b.get("voice_note")}, "has_spoiler") for b in blocks)
    return list(filter(None, files))


def unknown_content(message: telegram.Message) -> Attachment | None:
    """Names a message of a kind that is newer than this code. None for a service message.

    It has no name if it is newer than the Bot API server too, which then leaves its content out.
    """
    fields = (name for name, value in message.to_dict().items() if value is not False)
    if any(name.startswith(_SERVICE) for name in fields):
        return None
    names = (
        name.replace("_", " ")
        for name, value in message.api_kwargs.items()
        if isinstance(value, dict | list) and not name.startswith(_ENVELOPE)
    )
    return Attachment("message", next(names, ""))


def _file_among(fields: dict[str, Any], spoiler: str) -> Attachment | None:
    for field, kind, name, media_type in _FILES:
        if file := _file_in(fields, field):
            return Attachment(
                kind,
                name=file.get("file_name") or name,
                source=file["file_id"],
                media_type=file.get("mime_type") or media_type,
                size=file.get("file_size"),
                spoiler=bool(fields.get(spoiler)),
                seconds=file.get("duration"),
                # A video note is round, and has only a `length`.
                width=file.get("width") or file.get("length"),
                height=file.get("height") or file.get("length"),
                sticker=field == "sticker",
            )
    return None


def _file_in(fields: dict[str, Any], field: str) -> dict[str, Any] | None:
    """Of a photo, the largest size. A sticker counts only if it is a still picture."""
    found = fields.get(field)
    if not found or (field == "sticker" and (found["is_animated"] or found["is_video"])):
        return None
    file: dict[str, Any] = max(found, key=lambda size: size["width"]) if field == "photo" else found
    return file
