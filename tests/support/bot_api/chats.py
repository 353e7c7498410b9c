"""Chats, topics and messages, as their members see them."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

from tests.support.bot_api.entities import covered

if TYPE_CHECKING:
    from tests.support.bot_api.people import User
    from tests.support.bot_api.server import BotApi

ADMIN_RIGHTS = """can_be_edited is_anonymous can_manage_chat can_delete_messages can_change_info
    can_manage_video_chats can_restrict_members can_promote_members can_invite_users
    can_post_stories can_edit_stories can_delete_stories"""
MEMBER_RIGHTS = """can_send_messages can_send_audios can_send_documents can_send_photos
    can_send_videos can_send_video_notes can_send_voice_notes can_send_polls can_edit_tag
    can_send_other_messages can_add_web_page_previews can_react_to_messages can_change_info
    can_invite_users can_pin_messages can_manage_topics"""
SERVICE_FIELDS = ("migrate_", "forum_topic_", "general_forum_topic_", "new_chat_", "left_chat_")


def now() -> int:
    return int(time.time())


@dataclass(eq=False)
class Message:
    place: Place = field(repr=False)
    sender: User = field(repr=False)
    text: str
    entities: list[dict] = field(default_factory=list, repr=False)
    reply_to: Message | None = field(default=None, repr=False)
    markup: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict, repr=False)
    """The rest of the Bot API's Message: a file, `forward_origin`, `sender_chat`."""
    content: bytes | None = field(default=None, repr=False)
    silent: bool = False
    previews_links: bool = False
    reaction: str = ""
    """The bot's."""
    id: int = 0
    date: int = field(default_factory=lambda: now(), repr=False)
    arrived: float = field(default_factory=time.perf_counter, repr=False)

    @property
    def buttons(self) -> dict[str, dict]:
        return {key["text"]: key for row in self.markup.get("inline_keyboard", ()) for key in row}

    @property
    def pinged(self) -> list[int]:
        return [entity["user"]["id"] for entity in self.entities if "user" in entity]

    def marked(self, *kinds: str) -> list[str]:
        """The passages under entities of these types."""
        return [covered(self.text, e) for e in self.entities if e["type"] in kinds]

    def json(self, *, nested: bool = False) -> dict:
        body = {"message_id": self.id, "date": self.date, "chat": self.place.chat.json()}
        body |= {"from": self.sender.json(), **self.fields}
        if self.text and self.content is None:
            body |= {"text": self.text, "entities": self.entities}
        elif self.text:
            body |= {"caption": self.text, "caption_entities": self.entities}
        if self.buttons:
            body["reply_markup"] = self.markup
        quoted = self.reply_to
        if isinstance(self.place, Topic):
            body |= {"is_topic_message": True, "message_thread_id": self.place.id}
            quoted = quoted or self.place.opening
        elif quoted and self.place.chat.type == "supergroup":
            body["message_thread_id"] = quoted.id
        if quoted and not nested:
            body["reply_to_message"] = quoted.json(nested=True)
        return body


class Place:
    """Somewhere to talk: a chat, or one of its topics."""

    chat: Chat

    def __init__(self) -> None:
        self.sent: list[Message] = []
        """What the bot has said here, in its present wording, but for silent messages."""
        self.silent: list[Message] = []
        self.closed = False
        """Of a forum's topic. The chat itself stands for the General topic."""
        self._read = 0

    @property
    def transcript(self) -> str:
        return "\n".join(message.text for message in self.sent)

    async def next_message(self, containing: str = "") -> Message:
        """Waits for the bot's next unread message with these words, skipping any before it."""
        found = await self.chat.api.until(
            lambda: next((m for m in self.sent[self._read :] if containing in m.text), None),
            f"a message with {containing!r}",
        )
        self._read = self.sent.index(found, self._read) + 1
        return found

    def mark_read(self) -> None:
        self._read = len(self.sent)

    def announce(self, event: str, content: object) -> Message:
        """Posts a service message, such as `forum_topic_closed`."""
        return self.add(Message(self, self.chat.owner, "", fields={event: content}))

    def close(self) -> None:
        self.closed = True
        self.announce("forum_topic_closed", {})

    def reopen(self) -> None:
        self.closed = False
        self.announce("forum_topic_reopened", {})

    def add(self, message: Message) -> Message:
        chat = self.chat
        message.id = next(chat.numbers)
        chat.messages[message.id] = message
        if message.sender is chat.api.bot:
            (self.silent if message.silent else self.sent).append(message)
        elif chat.bot_hears(message):
            chat.api.updates.push("message", message.json())
        if message.sender.is_bot:
            chat.last_bot = message.sender
        return message


class Topic(Place):
    def __init__(self, chat: Chat, name: str) -> None:
        super().__init__()
        self.chat = chat
        created = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        self.id = next(chat.numbers)
        self.opening = Message(self, chat.owner, "", fields=created, id=self.id)

    def delete(self) -> None:
        """Telegram tells a bot nothing of this."""
        del self.chat.topics[self.id]
        self.chat.messages = {n: m for n, m in self.chat.messages.items() if m.place is not self}


class Chat(Place):
    def __init__(self, api: BotApi, id: int, type: str, title: str, owner: User) -> None:
        super().__init__()
        self.api, self.chat = api, self
        self.id, self.type, self.title, self.owner = id, type, title, owner
        self.statuses = {owner: "creator", api.bot: "left"}
        self.banned_until: dict[User, int] = {}
        self.bot_may_pin = True
        self.bot_manages_topics = False
        self.writable = True
        """False when the bot has lost access in a way that no update reports."""
        self.forbidden: set[str] = set()
        """Kinds of file that members may not send, or `reaction`."""
        self.messages: dict[int, Message] = {}
        self.numbers = count(1)
        self.topics: dict[int, Topic] = {}
        self.pinned: list[Message] = []
        self.moved_to: Chat | None = None
        self.last_bot: User | None = None
        api.chats[id] = self

    @property
    def bot_status(self) -> str:
        return self.statuses[self.api.bot]

    def json(self) -> dict:
        name = "first_name" if self.type == "private" else "title"
        forum = {"is_forum": True} if self.topics else {}
        return {"id": self.id, "type": self.type, name: self.title, **forum}

    def member(self, user: User) -> dict:
        status = self.statuses.get(user, "member")
        rights = {
            "creator": {"is_anonymous": False},
            "administrator": dict.fromkeys(ADMIN_RIGHTS.split(), False)
            | {"can_pin_messages": self.bot_may_pin, "can_manage_topics": self.bot_manages_topics},
            "restricted": dict.fromkeys(MEMBER_RIGHTS.split(), False)
            | {"is_member": True, "until_date": 0},
            "kicked": {"until_date": self.banned_until.get(user, 0)},
        }
        return {"status": status, "user": user.json(), **rights.get(status, {})}

    def set_status(self, user: User, status: str) -> None:
        """Adds (`member`), promotes (`administrator`), mutes (`restricted`) or bans (`kicked`)."""
        change = {"chat": self.json(), "from": self.owner.json(), "date": now()}
        change["old_chat_member"] = self.member(user)
        self.statuses[user] = status
        change["new_chat_member"] = self.member(user)
        if user is self.api.bot:
            self.api.updates.push("my_chat_member", change)
        elif self.bot_status == "administrator":
            self.api.updates.push("chat_member", change)

    def join(self, user: User) -> None:
        self.set_status(user, "member")
        self.add(Message(self, user, "", fields={"new_chat_members": [user.json()]}))

    def leave(self, user: User) -> None:
        self.set_status(user, "left")
        self.add(Message(self, user, "", fields={"left_chat_member": user.json()}))

    def ban(self, user: User, *, seconds: int = 0) -> None:
        """For good, unless `seconds` are given."""
        self.banned_until[user] = seconds and now() + seconds
        self.set_status(user, "kicked")
        self.announce("left_chat_member", user.json())

    def remove(self, user: User) -> None:
        """There is no such act: a ban is made, and lifted."""
        self.ban(user)
        self.set_status(user, "left")

    def topic(self, name: str) -> Topic:
        topic = Topic(self, name)
        self.topics[topic.id] = topic
        return topic

    def hide_general(self) -> None:
        self.closed = True
        self.announce("general_forum_topic_hidden", {})

    def upgrade(self, *signals: str) -> Chat:
        """Becomes a supergroup, and tells the bot by these signals: `to`, `from`, `member`."""
        new = Chat(self.api, self.id - 10**12, "supergroup", self.title, self.owner)
        new.statuses = dict(self.statuses)
        self.moved_to = new
        self.report_upgrade(*signals)
        return new

    def report_upgrade(self, *signals: str) -> None:
        """Telegram flushes updates within 2 ms, so each signal may come in a poll of its own."""
        new = self.moved_to
        for signal in signals:
            if signal == "member":
                new.statuses[self.api.bot] = "left"
                new.set_status(self.api.bot, self.bot_status)
            else:
                here, there = (self, new) if signal == "to" else (new, self)
                here.announce(f"migrate_{signal}_chat_id", there.id)

    def bot_hears(self, message: Message) -> bool:
        """Privacy mode lets through service messages, replies to the bot and some commands."""
        bot = self.api.bot
        another_bot = message.sender.is_bot and "sender_chat" not in message.fields
        if another_bot or self.bot_status in ("left", "kicked"):
            return False
        if self.type == "private" or self.bot_status == "administrator" or not self.api.privacy:
            return True
        if command := re.match(r"/\w+(?:@(\w+))?", message.text, re.ASCII):
            if command[1]:
                return command[1].lower() == bot.username.lower()
            if self.last_bot is bot:
                return True
        service = any(name.startswith(SERVICE_FIELDS) for name in message.fields)
        return service or (message.reply_to is not None and message.reply_to.sender is bot)
