"""Turns a Telegram message into the core's `Message`. Nothing here does I/O."""

import re

import telegram

from sd_core.ports import Account, Message, Span, Text, excerpt, plain
from sd_telegram.address import Address, is_group, ref_of
from sd_telegram.inbound import rich
from sd_telegram.inbound.attachments import attachment_of, unknown_content
from sd_telegram.inbound.entities import to_spans

# A right-to-left keyboard may put a direction mark first.
_COMMAND_WITH_BOT = re.compile(r"[\s\u200e\u200f]*[/!]\w+(@\w+)")


def read(message: telegram.Message, key: str, me: telegram.User) -> Message | None:
    """None for a service message, such as a pin or a new title. The caller adds the room."""
    text, attachment, sender = text_of(message), attachment_of(message), _author(message)
    if not (attachment or (text and not message.caption)):
        attachment = unknown_content(message)
    if sender is None or not (text or attachment):
        return None
    named = _COMMAND_WITH_BOT.match(plain(text))
    addressed = named is not None and named[1].lower() == me.name.lower()
    if named and addressed:
        text = excerpt(text, 0, named.start(1)) + excerpt(text, named.end(1))
    replied = replied_message(message)
    return Message(
        id=key,
        ref=ref_of(message.chat_id, message.id),
        sender=sender,
        room=None,
        text=text,
        addressed=addressed,
        inert=not _is_typed_by_sender(message) or (named is not None and not addressed),
        anonymous=message.sender_chat is not None,
        tappable=True,
        reply_to=ref_of(replied.chat_id, replied.id) if replied else "",
        reply_to_sender=_author(replied) if replied and replied.from_user != me else None,
        quotation=to_spans(message.quote.text, message.quote.entities or ())
        if message.quote
        else (),
        forwarded_from=_original_author(message.forward_origin),
        attachment=attachment,
        sent_at=message.date.timestamp(),
    )


def text_of(message: telegram.Message) -> Text:
    """A poll and a die have no text, so they are written out."""
    if poll := message.poll:
        options = (f"\n• {option.text}" for option in poll.options)
        return (Span(f"📊 {poll.question}{''.join(options)}"),)
    if dice := message.dice:
        return (Span(f"{dice.emoji} {dice.value}"),)
    if blocks := message.api_kwargs.get(rich.FIELD):
        return rich.to_spans(blocks)
    return to_spans(
        message.text or message.caption or "", message.entities or message.caption_entities
    )


def replied_message(message: telegram.Message) -> telegram.Message | None:
    """In a topic, a message that replies to nothing looks like a reply to the topic's first."""
    replied = message.reply_to_message
    return None if replied is None or replied.forum_topic_created else replied


def topic_of(message: telegram.Message) -> int | None:
    """A thread id alone may be a chain of replies. A private chat's topics are not rooms."""
    is_topic = message.is_topic_message and is_group(message.chat_id)
    return message.message_thread_id if is_topic else None


def topic_name(message: telegram.Message) -> str:
    """Empty if the message does not tell it."""
    created = (message.reply_to_message or message).forum_topic_created
    return created.name if created else ""


def account_of(user: telegram.User) -> Account:
    return Account(
        Address(user.id).id,
        user.full_name,
        handle=user.name if user.username else "",
        language=user.language_code or "",
    )


def _author(message: telegram.Message) -> Account | None:
    """An anonymous sender gets one of Telegram's placeholder accounts, and its chat's name."""
    if message.from_user is None:
        return None
    if message.sender_chat:
        name = message.sender_chat.effective_name or ""
        return Account(Address(message.from_user.id).id, name)
    return account_of(message.from_user)


def _original_author(origin: telegram.MessageOrigin | None) -> str:
    match origin:
        case telegram.MessageOriginUser():
            return origin.sender_user.full_name
        case telegram.MessageOriginHiddenUser():
            return origin.sender_user_name
        case (
            telegram.MessageOriginChat(sender_chat=chat) | telegram.MessageOriginChannel(chat=chat)
        ):
            return chat.effective_name or ""
    return ""


def _is_typed_by_sender(message: telegram.Message) -> bool:
    by_a_bot = message.from_user and message.from_user.is_bot and not message.sender_chat
    written_out = message.poll or message.dice
    return not (message.forward_origin or message.via_bot or by_a_bot or written_out)
