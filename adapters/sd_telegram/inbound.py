"""What a Telegram message says, in the core's terms. Nothing here does I/O."""

import re
from collections.abc import Sequence
from itertools import pairwise

import telegram
from telegram import MessageEntity

from sd_core.ports import Account, Attachment, Message, Room, Span, Style, Text, excerpt, plain
from sd_telegram.address import Address, is_group, ref_of

# A right-to-left keyboard may put a direction mark first.
_NAMED_BOT = re.compile(r"[\s\u200e\u200f]*[/!]\w+(@\w+)")
_STYLES: dict[str, Style] = {
    MessageEntity.BOLD: Style.BOLD,
    MessageEntity.ITALIC: Style.ITALIC,
    MessageEntity.UNDERLINE: Style.UNDERLINE,
    MessageEntity.STRIKETHROUGH: Style.STRIKE,
    MessageEntity.SPOILER: Style.SPOILER,
    MessageEntity.CODE: Style.CODE,
    MessageEntity.PRE: Style.PRE,
    MessageEntity.BLOCKQUOTE: Style.QUOTE,
    MessageEntity.EXPANDABLE_BLOCKQUOTE: Style.QUOTE,
}
# A message's field, the kind of file in it, and a name and type for when Telegram gives none.
# An animation fills `document` too, and a venue `location`, so the order matters.
_FILES = (
    ("photo", "image", "photo.jpg", "image/jpeg"),
    ("voice", "voice", "voice.ogg", "audio/ogg"),
    ("audio", "audio", "audio.mp3", "audio/mpeg"),
    ("video", "video", "video.mp4", "video/mp4"),
    ("video_note", "video", "video.mp4", "video/mp4"),
    ("animation", "video", "animation.mp4", "video/mp4"),
    ("document", "file", "file", "application/octet-stream"),
)
# A field that cannot cross, and the part of it that names it.
_ANNOUNCED = {
    "sticker": "emoji",
    "poll": "question",
    "dice": "emoji",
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


def read(message: telegram.Message, key: str, place: Address, me: telegram.User) -> Message | None:
    """None for a service message, such as a pin or a new title."""
    text, attachment, sender = text_of(message), _attachment(message), _author(message)
    if sender is None or not (text or attachment):
        return None
    named = _NAMED_BOT.match(plain(text))
    addressed = named is not None and named[1].lower() == me.name.lower()
    if named and addressed:
        text = excerpt(text, 0, named.start(1)) + excerpt(text, named.end(1))
    quoted = _quoted(message)
    quoted_author = _author(quoted) if quoted and quoted.from_user != me else None
    return Message(
        id=key,
        ref=ref_of(message.chat_id, message.id),
        sender=sender,
        room=room_of(message.chat, place, _topic_name(message)),
        text=text,
        addressed=addressed,
        inert=_second_hand(message) or (named is not None and not addressed),
        anonymous=message.sender_chat is not None,
        tappable=True,
        reply_to=ref_of(quoted.chat_id, quoted.id) if quoted else "",
        reply_to_sender=quoted_author,
        attachment=attachment,
        sent_at=message.date.timestamp(),
    )


def topic_of(message: telegram.MaybeInaccessibleMessage) -> int | None:
    """A thread id alone may be a chain of replies, and a private chat is never divided."""
    if isinstance(message, telegram.Message) and message.is_topic_message:
        return message.message_thread_id if is_group(message.chat_id) else None
    return None


def room_of(chat: telegram.Chat, place: Address, topic_name: str = "") -> Room | None:
    if not is_group(place.chat):
        return None
    title = chat.title or str(place.chat)
    return Room(place.id, f"{title} / {topic_name or place.topic}" if place.topic else title)


def account_of(user: telegram.User) -> Account:
    return Account(Address(user.id).id, user.full_name, user.name if user.username else "")


def text_of(message: telegram.Message) -> Text:
    """Cuts the text at each entity's ends, which count UTF-16 units."""
    units = (message.text or message.caption or "").encode("utf-16-le", "surrogatepass")
    entities = [
        entity
        for entity in message.entities or message.caption_entities
        if entity.type in _STYLES or entity.url or entity.user
    ]
    cuts = {0, len(units) // 2}.union(*((e.offset, e.offset + e.length) for e in entities))
    return tuple(
        _span(
            units[start * 2 : end * 2].decode("utf-16-le", "replace"),
            [e for e in entities if e.offset <= start < e.offset + e.length],
        )
        for start, end in pairwise(sorted(cuts))
    )


def _span(text: str, entities: Sequence[MessageEntity]) -> Span:
    return Span(
        text,
        frozenset(_STYLES[entity.type] for entity in entities if entity.type in _STYLES),
        link=next((entity.url for entity in entities if entity.url), ""),
        mention=next((Address(entity.user.id).id for entity in entities if entity.user), ""),
    )


def _author(message: telegram.Message) -> Account | None:
    """An anonymous sender has one of Telegram's stand-in accounts, and the name of its chat."""
    if message.from_user is None:
        return None
    if message.sender_chat:
        return Account(Address(message.from_user.id).id, message.sender_chat.effective_name or "")
    return account_of(message.from_user)


def _second_hand(message: telegram.Message) -> bool:
    by_a_bot = message.from_user and message.from_user.is_bot and not message.sender_chat
    return bool(message.forward_origin or message.via_bot or by_a_bot)


def _quoted(message: telegram.Message) -> telegram.Message | None:
    """In a topic, a message that answers nothing looks like a reply to the topic's first."""
    quoted = message.reply_to_message
    return None if quoted is None or quoted.forum_topic_created else quoted


def _topic_name(message: telegram.Message) -> str:
    created = message.reply_to_message and message.reply_to_message.forum_topic_created
    return created.name if created else ""


def _attachment(message: telegram.Message) -> Attachment | None:
    for field, kind, name, media_type in _FILES:
        if found := getattr(message, field):
            file = max(found, key=lambda size: size.width) if field == "photo" else found
            return Attachment(
                kind,
                name=getattr(file, "file_name", None) or name,
                source=file.file_id,
                media_type=getattr(file, "mime_type", None) or media_type,
                size=file.file_size,
            )
    for field, label in _ANNOUNCED.items():
        if found := getattr(message, field):
            kind = field.replace("_", " ")
            return Attachment(kind, getattr(found, label, None) or kind)
    return None
