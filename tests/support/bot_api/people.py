"""What a person can do in a Telegram app."""

from __future__ import annotations

import textwrap
import time
from functools import cached_property
from typing import TYPE_CHECKING

from tests.support.bot_api.chats import Chat, Message, Place
from tests.support.bot_api.entities import parse_html, with_found

if TYPE_CHECKING:
    from tests.support.bot_api.server import BotApi

FILE_FIELDS = {
    "photo": {"width": 800, "height": 600},
    "video": {"width": 800, "height": 600, "duration": 1},
    "voice": {"duration": 1},
    "audio": {"duration": 1},
    "document": {},
    "animation": {"width": 800, "height": 600, "duration": 1},
    "sticker": {"type": "regular", "width": 512, "height": 512}
    | {"is_animated": False, "is_video": False},
}


class User:
    def __init__(self, api: BotApi, id: int, name: str, username: str, *, is_bot: bool) -> None:
        self.api, self.id, self.name, self.username, self.is_bot = api, id, name, username, is_bot
        self.language = ""

    def json(self) -> dict:
        username = {"username": self.username} if self.username else {}
        language = {"language_code": self.language} if self.language else {}
        return {"id": self.id, "is_bot": self.is_bot, "first_name": self.name} | username | language

    @cached_property
    def dm(self) -> Chat:
        """The private chat with the bot, which the bot cannot write to until this person has."""
        return Chat(self.api, self.id, "private", self.name, self)

    @property
    def mention(self) -> str:
        """For a message written with `html=True`."""
        return f'<a href="tg://user?id={self.id}">{self.name}</a>'

    def say(
        self,
        place: Place,
        text: str = "",
        *,
        html: bool = False,
        reply_to: Message | None = None,
        content: bytes | None = None,
        **fields: object,
    ) -> Message:
        """`fields` are further fields of the Bot API's Message, such as `poll`."""
        if place.chat.type == "private":
            place.chat.statuses[self.api.bot] = "member"
        text, entities = parse_html(text) if html else (text, [])
        entities = with_found(text, entities)
        return place.add(Message(place, self, text, entities, reply_to, {}, fields, content))

    def post(self, place: Place, text: str, *, size: int = 4096) -> list[Message]:
        """Sends a long text as a phone does: cut at the last space that fits, and trimmed."""
        pieces = textwrap.wrap(text, size, replace_whitespace=False, break_on_hyphens=False)
        return [self.say(place, piece) for piece in pieces]

    async def ask(self, place: Place, text: str, **options: object) -> Message:
        """Says something, and waits for the bot's message that quotes or follows it."""
        start = len(place.sent)
        said = self.say(place, text, **options)

        def answers(message: Message) -> bool:
            if message.reply_to:
                return message.reply_to is said
            # A group's welcome may still be on its way, and it ends with the languages.
            is_welcome = message.text.startswith("I referee") and message.text.endswith("/language")
            return not message.pinged and not (is_welcome and text.startswith(("/new", "/roll")))

        reply = await self.api.until(
            lambda: next(filter(answers, place.sent[start:]), None), f"a reply to {text!r}"
        )
        place.mark_read()
        return reply

    def forward(self, place: Place, text: str) -> Message:
        origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
        return self.say(place, text, forward_origin=origin)

    def say_anonymously(self, place: Place, text: str) -> Message:
        stand_in = User(self.api, 1087968824, "Group", "GroupAnonymousBot", is_bot=True)
        return stand_in.say(place, text, sender_chat=place.chat.json())

    def send_file(
        self,
        place: Place,
        kind: str,
        content: bytes,
        caption: str = "",
        *,
        spoiler: bool = False,
        **details: object,
    ) -> Message:
        """`kind` is a key of `FILE_FIELDS`; `details` are such as `file_name` and `mime_type`."""
        fields = file_fields(self.api, kind, content, **details)
        fields |= {"has_media_spoiler": True} if spoiler else {}
        return self.say(place, caption, content=content, **fields)

    def edit(self, message: Message, text: str) -> None:
        message.text, message.entities = text, with_found(text, [])
        message.fields["edit_date"] = int(time.time())
        if message.place.chat.bot_hears(message):
            self.api.updates.push("edited_message", message.json())

    def react(self, message: Message) -> None:
        """A reaction can reach the bot as an edit that changes nothing."""
        self.api.updates.push("edited_message", message.json() | {"edit_date": int(time.time())})

    def react_with(self, message: Message, *emojis: str) -> None:
        """Replaces this person's reactions. The update names no topic."""
        change = {"chat": message.place.chat.json(), "message_id": message.id, "user": self.json()}
        reactions = [{"type": "emoji", "emoji": each} for each in emojis]
        change |= {"date": int(time.time()), "old_reaction": [], "new_reaction": reactions}
        self.api.updates.push("message_reaction", change)

    def tap(self, message: Message, data: str, *, inaccessible: bool = False) -> str:
        """Sends any callback data, as a client may. Returns the query's id."""
        about = message.json()
        if inaccessible:
            about = {"chat": about["chat"], "message_id": message.id, "date": 0}
        query = {"id": str(next(self.api.ids)), "from": self.json(), "chat_instance": "1"}
        self.api.answers[query["id"]] = None
        self.api.updates.push("callback_query", query | {"message": about, "data": data})
        return query["id"]

    async def press(self, message: Message, label: str) -> str:
        """Presses the first button with these words in its label, and returns the bot's notice."""
        keys = [key for text, key in message.buttons.items() if label.lower() in text.lower()]
        assert keys, f"no {label!r} among {list(message.buttons)} under {message.text!r}"
        return await self.api.answer_to(self.tap(message, keys[0]["callback_data"]))


def file_fields(api: BotApi, kind: str, content: bytes, **details: object) -> dict:
    """Stores a file, and describes it as a message would. A photo comes with a small copy."""

    def describe(content: bytes, **more: object) -> dict:
        file_id = f"file{next(api.ids)}"
        api.files[file_id] = content
        ids = {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)}
        return ids | FILE_FIELDS[kind] | details | more

    if kind == "photo":
        return {kind: [describe(b"thumbnail", width=90, height=68), describe(content)]}
    return {kind: describe(content)}
