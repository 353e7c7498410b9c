"""The Bot API's methods. Each takes the parameters that the server models, and no others."""

from __future__ import annotations

import re
from functools import partialmethod
from typing import TYPE_CHECKING, NamedTuple

from tests.support.bot_api.chats import Chat, Message, Place
from tests.support.bot_api.entities import parse_html, units, with_found
from tests.support.bot_api.people import FILE_FIELDS, file_fields
from tests.support.bot_api.refusal import Refusal, bad_request

if TYPE_CHECKING:
    from tests.support.bot_api.server import BotApi

MAX_UPLOAD, MAX_DOWNLOAD, MAX_PHOTO = 50 * 2**20, 20 * 2**20, 10 * 2**20
# A few of the emoji that a reaction may be.
REACTIONS = {"👍", "👀", "✍", "❤"}
PLAYABLE = {
    "voice": ("audio/ogg", "audio/mpeg", "audio/mp4"),
    "audio": ("audio/mpeg", "audio/mp4"),
    "video": ("video/mp4",),
    "animation": ("video/mp4", "image/gif"),
    "photo": ("image/jpeg", "image/png", "image/webp"),
}


class Upload(NamedTuple):
    name: str
    media_type: str
    content: bytes


class Methods:
    def __init__(self, api: BotApi) -> None:
        self._api = api

    def get_me(self):
        api = self._api
        rights = {
            "can_join_groups": api.joins_groups,
            "can_read_all_group_messages": not api.privacy,
        }
        return api.bot.json() | rights

    async def get_updates(self, offset=None, limit=100, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        if self._api.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        if not 1 <= limit <= 100:
            raise bad_request("limit must be from 1 to 100")
        if allowed_updates is not None:
            self._api.updates.allowed = allowed_updates
        return await self._api.updates.poll(offset, limit, timeout)

    def get_webhook_info(self):
        pending = len(self._api.updates.pending)
        url = self._api.webhook
        return {"url": url, "has_custom_certificate": False, "pending_update_count": pending}

    def delete_webhook(self, drop_pending_updates=False):
        self._api.webhook = ""
        if drop_pending_updates:
            self._api.updates.pending.clear()
        return True

    def send_message(self, text, parse_mode=None, link_preview_options=None, **envelope):
        message = self._send(*_body(text, parse_mode, 4096), {}, None, **envelope)
        message.previews_links = not (link_preview_options or {}).get("is_disabled")
        return message.json()

    def _send_file(self, kind, caption="", parse_mode=None, **envelope):
        if kind == "document":
            envelope.pop("disable_content_type_detection", None)
        upload = envelope.pop(kind, None)
        if not isinstance(upload, Upload) or not upload.content:
            raise bad_request("file must be non-empty")
        if len(upload.content) > MAX_UPLOAD:
            raise Refusal(413, "Request Entity Too Large")
        if kind in PLAYABLE and not upload.media_type.startswith(PLAYABLE[kind]):
            raise bad_request(f"{upload.media_type} cannot be sent as {kind}")
        if kind == "photo" and len(upload.content) > MAX_PHOTO:
            raise bad_request("file is too big for a photo")
        if kind in self._chat(envelope["chat_id"]).forbidden:
            raise bad_request(f"not enough rights to send {kind}s to the chat")
        stored = b"recompressed" if kind == "photo" else upload.content
        details = {"file_name": upload.name, "mime_type": upload.media_type}
        if kind != "photo":
            details |= {name: envelope.pop(name) for name in FILE_FIELDS[kind] if name in envelope}
        fields = file_fields(self._api, kind, stored, **details)
        if kind in ("photo", "video", "animation") and envelope.pop("has_spoiler", False):
            fields["has_media_spoiler"] = True
        body = _body(caption, parse_mode, 1024) if caption else ("", [])
        return self._send(*body, fields, upload.content, **envelope).json()

    send_photo = partialmethod(_send_file, "photo")
    send_document = partialmethod(_send_file, "document")
    send_voice = partialmethod(_send_file, "voice")
    send_audio = partialmethod(_send_file, "audio")
    send_video = partialmethod(_send_file, "video")
    send_animation = partialmethod(_send_file, "animation")

    def edit_message_text(
        self,
        chat_id,
        message_id,
        text,
        parse_mode=None,
        link_preview_options=None,
        reply_markup=None,
    ):
        message = self._own_message(chat_id, message_id)
        if message.content is not None:
            raise bad_request("there is no text in the message to edit")
        return self._edit(message, *_body(text, parse_mode, 4096), reply_markup)

    def edit_message_caption(
        self, chat_id, message_id, caption, parse_mode=None, reply_markup=None
    ):
        message = self._own_message(chat_id, message_id)
        if message.content is None:
            raise bad_request("there is no caption in the message to edit")
        return self._edit(message, *_body(caption, parse_mode, 1024), reply_markup)

    def edit_message_reply_markup(self, chat_id, message_id, reply_markup=None):
        message = self._own_message(chat_id, message_id)
        return self._edit(message, message.text, message.entities, reply_markup)

    def delete_message(self, chat_id, message_id):
        chat = self._chat(chat_id)
        if message_id not in chat.messages:
            raise bad_request("message to delete not found")
        if chat.messages[message_id].sender is not self._api.bot:
            raise bad_request("message can't be deleted")
        del chat.messages[message_id]
        return True

    def pin_chat_message(self, chat_id, message_id, disable_notification=False):
        chat = self._chat(chat_id)
        if chat.type != "private" and not (chat.bot_status == "administrator" and chat.bot_may_pin):
            raise bad_request("not enough rights to manage pinned messages in the chat")
        if message_id not in chat.messages:
            raise bad_request("message to pin not found")
        self._api.limits.admit(chat.id)
        chat.pinned.append(chat.messages[message_id])
        return True

    def answer_callback_query(self, callback_query_id, text="", show_alert=False):
        if self._api.answers.get(callback_query_id, "unknown") is not None:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        if units(text) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        self._api.answers[callback_query_id] = text
        if show_alert:
            self._api.alerts.add(callback_query_id)
        return True

    def set_message_reaction(self, chat_id, message_id, reaction=()):
        chat = self._chat(chat_id)
        if message_id not in chat.messages:
            raise bad_request("message to react not found")
        if (
            len(reaction) > 1
            or any(each["emoji"] not in REACTIONS for each in reaction)
            or "reaction" in chat.forbidden
        ):
            raise bad_request("REACTION_INVALID")
        self._api.limits.admit(chat.id)
        chat.messages[message_id].reaction = reaction[0]["emoji"] if reaction else ""
        return True

    def leave_chat(self, chat_id):
        self._chat(chat_id).set_status(self._api.bot, "left")
        return True

    def get_my_description(self):
        return {"description": self._api.profile["description"]}

    def get_my_short_description(self):
        return {"short_description": self._api.profile["short_description"]}

    def set_my_description(self, description=""):
        return self._describe("description", description, 512)

    def set_my_short_description(self, short_description=""):
        return self._describe("short_description", short_description, 120)

    def set_my_default_administrator_rights(self, rights):
        self._api.suggested_rights = {name for name, granted in rights.items() if granted}
        return True

    def set_my_commands(self, commands, scope=None):
        if len(commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        if not all(re.fullmatch(r"[a-z0-9_]{1,32}", entry["command"]) for entry in commands):
            raise bad_request("BOT_COMMAND_INVALID")
        if not all(1 <= len(entry["description"]) <= 256 for entry in commands):
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        scope = scope or {"type": "default"}
        key = self._chat(scope["chat_id"]).id if scope["type"] == "chat" else scope["type"]
        self._api.menus[key] = {entry["command"]: entry["description"] for entry in commands}
        return True

    def delete_my_commands(self, scope):
        self._api.menus.pop(self._chat(scope["chat_id"]).id, None)
        return True

    def get_chat_administrators(self, chat_id):
        chat = self._chat(chat_id)
        if chat.type == "private":
            raise bad_request("there are no administrators in the private chat")
        ranks = ("creator", "administrator")
        return [chat.member(user) for user, status in chat.statuses.items() if status in ranks]

    def get_chat_member(self, chat_id, user_id):
        if user_id not in self._api.users:
            raise bad_request("user not found")
        return self._chat(chat_id).member(self._api.users[user_id])

    def get_file(self, file_id):
        if file_id not in self._api.files:
            raise bad_request("invalid file_id")
        if len(self._api.files[file_id]) > MAX_DOWNLOAD:
            raise bad_request("file is too big")
        size = {"file_size": len(self._api.files[file_id])} if self._api.tells_sizes else {}
        ids = {"file_id": file_id, "file_unique_id": file_id}
        return ids | size | {"file_path": f"documents/{file_id}"}

    def _describe(self, key, text, limit):
        if len(text) > limit:
            raise bad_request("BOT_DESC_INVALID")
        self._api.profile[key] = text
        return True

    def _send(
        self,
        text,
        entities,
        fields,
        content,
        /,
        chat_id,
        message_thread_id=None,
        reply_parameters=None,
        reply_markup=None,
        disable_notification=False,
        protect_content=False,
    ) -> Message:
        place = self._place(chat_id, message_thread_id)
        quoted = (
            place.chat.messages.get(reply_parameters["message_id"]) if reply_parameters else None
        )
        if reply_parameters and not (quoted or reply_parameters.get("allow_sending_without_reply")):
            raise bad_request("message to be replied not found")
        markup = _markup(reply_markup)
        self._api.limits.admit(chat_id)
        message = Message(
            place,
            self._api.bot,
            text,
            entities,
            quoted,
            markup,
            fields | ({"has_protected_content": True} if protect_content else {}),
            content,
            disable_notification,
        )
        return place.add(message)

    def _edit(self, message: Message, text, entities, reply_markup):
        markup = _markup(reply_markup)
        if markup and "inline_keyboard" not in markup:
            raise bad_request("inline keyboard expected")
        self._api.limits.admit(message.place.chat.id)
        if (message.text, message.entities, message.markup) == (text, entities, markup):
            raise bad_request("message is not modified")
        message.text, message.entities, message.markup = text, entities, markup
        return message.json()

    def _chat(self, chat_id) -> Chat:
        chat = self._api.chats.get(chat_id)
        status = chat.bot_status if chat else "left"
        if chat_id in self._api.users and status == "left":
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        if chat is None:
            raise bad_request("chat not found")
        if chat.moved_to:
            upgraded = "group chat was upgraded to a supergroup chat"
            raise bad_request(upgraded, migrate_to_chat_id=chat.moved_to.id)
        if status == "kicked" and chat.type == "private":
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if status in ("left", "kicked"):
            raise Refusal(403, f"Forbidden: bot was kicked from the {chat.type} chat")
        return chat

    def _place(self, chat_id, topic_id) -> Place:
        chat = self._chat(chat_id)
        if chat.bot_status == "restricted":
            raise bad_request("not enough rights to send text messages to the chat")
        if not chat.writable:
            raise bad_request("have no write access to the chat")
        place = chat if topic_id is None else chat.topics.get(topic_id)
        if place is None:
            raise bad_request("message thread not found")
        if place.closed and not (chat.bot_status == "administrator" and chat.bot_manages_topics):
            raise bad_request("TOPIC_CLOSED")
        return place

    def _own_message(self, chat_id, message_id) -> Message:
        message = self._chat(chat_id).messages.get(message_id)
        if message is None:
            raise bad_request("message to edit not found")
        if message.sender is not self._api.bot or "force_reply" in message.markup:
            raise bad_request("message can't be edited")
        return message


def _body(text: str, parse_mode: str | None, limit: int) -> tuple[str, list[dict]]:
    if parse_mode not in (None, "HTML"):
        raise bad_request("unsupported parse_mode")
    text, entities = parse_html(text) if parse_mode else (text, [])
    if not text.strip():
        raise bad_request("message text is empty")
    if units(text) > limit:
        raise bad_request("message is too long")
    return text, with_found(text, entities)


def _markup(markup: dict | None) -> dict:
    rows = (markup or {}).get("inline_keyboard", [])
    keys = [key for row in rows for key in row]
    if len(keys) > 100 or any(len(row) > 8 for row in rows):
        raise bad_request("REPLY_MARKUP_TOO_LONG")
    for key in keys:
        if not key["text"] or len(key.keys() & {"url", "callback_data"}) != 1:
            raise bad_request("text buttons are unallowed in the inline keyboard")
        if key.get("style", "primary") not in ("danger", "success", "primary"):
            raise bad_request("invalid button style specified")
        if "callback_data" in key and not 1 <= len(key["callback_data"].encode()) <= 64:
            raise bad_request("BUTTON_DATA_INVALID")
    return markup or {}
