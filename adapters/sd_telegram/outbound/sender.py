"""Sends, edits and deletes the bot's messages, and reacts to people's."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, ReplyParameters
from telegram.constants import MessageLimit, ParseMode, ReactionEmoji
from telegram.helpers import create_deep_linked_url

from sd_core.ports import Button, Desk, Parcel, RetryLater, Undeliverable, Unreachable, plain
from sd_telegram.address import Address, ref_of
from sd_telegram.client import NO_PREVIEW, says
from sd_telegram.outbound.calls import Calls, Deferred
from sd_telegram.outbound.keyboards import keyboard, with_long_labels
from sd_telegram.outbound.markup import has_spoiler, to_html, without_mentions
from sd_telegram.outbound.uploads import Uploads

INVITATIONS_KEPT = 20
_VARIANTS = dict.fromkeys([0xFE0F, *range(0x1F3FB, 0x1F400)])
"""Takes away the emoji selector and the skin tones."""
_REACTIONS = {each.translate(_VARIANTS): each for each in ReactionEmoji}


@dataclass
class Sender:
    """Turns each parcel into a Bot API call."""

    bot: Bot
    desk: Desk
    calls: Calls
    uploads: Uploads

    async def send(self, parcel: Parcel) -> str:
        place = Address.parse(parcel.to)
        # A reply box opens only for whom a question quotes or mentions.
        replied = place.message(parcel.reply_to if parcel.prompt else parcel.quotes)
        reply = ReplyParameters(replied, allow_sending_without_reply=True) if replied else None
        markup = self._keyboard(
            parcel.to, parcel.buttons, parcel.buttons, invite=bool(parcel.invite)
        )
        prompt = ForceReply(selective=not parcel.private) if parcel.prompt else None
        options: dict[str, Any] = {
            "chat_id": place.chat,
            "message_thread_id": place.topic,
            "parse_mode": ParseMode.HTML,
            "reply_markup": markup or prompt,
            "reply_parameters": reply,
            "protect_content": parcel.secret or None,
        }
        if parcel.file:
            options["caption"] = _html(parcel, MessageLimit.CAPTION_LENGTH)
            message = await self.uploads.send(place, parcel.file, parcel.id, options)
        else:
            async with self.calls.to(place):
                message = await self.bot.send_message(**_text(parcel), **options)
        ref = ref_of(place.chat, message.id)
        if parcel.invite:
            refs = [*self._invitations(parcel.to), ref][-INVITATIONS_KEPT:]
            await self.desk.remember({f"invitations:{parcel.to}": " ".join(refs)})
        return ref

    async def edit(self, ref: str, parcel: Parcel) -> None:
        invite = bool(parcel.invite) or ref in self._invitations(parcel.to)
        options: dict[str, Any] = {
            "parse_mode": ParseMode.HTML,
            "reply_markup": self._keyboard(
                parcel.to, parcel.buttons, parcel.buttons, invite=invite
            ),
        }
        try:
            async with self._changing(parcel.to, ref) as message:
                await self.bot.edit_message_text(**message, **_text(parcel), **options)
        except Undeliverable as error:
            if not says(error, "no text in the message"):
                raise
            caption = _html(parcel, MessageLimit.CAPTION_LENGTH)
            async with self._changing(parcel.to, ref) as message:
                await self.bot.edit_message_caption(**message, caption=caption, **options)

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        original = self.desk.buttons(to, ref)
        markup = self._keyboard(to, buttons, original, invite=ref in self._invitations(to))
        async with self._changing(to, ref) as message:
            await self.bot.edit_message_reply_markup(**message, reply_markup=markup)

    async def delete(self, to: str, ref: str) -> None:
        async with self._changing(to, ref) as message:
            await self.bot.delete_message(**message)

    async def mark(self, to: str, ref: str) -> None:
        await self._react(to, ref, [ReactionEmoji.WRITING_HAND])

    async def show_reactions(self, to: str, ref: str, emojis: Sequence[str]) -> None:
        """A bot may show one, and only from Telegram's own set."""
        allowed = filter(None, (_REACTIONS.get(each.translate(_VARIANTS)) for each in emojis))
        await self._react(to, ref, list(allowed)[:1])

    async def _react(self, to: str, ref: str, emojis: Sequence[ReactionEmoji]) -> None:
        """A reaction's failure must not hold up the room's messages."""
        try:
            with suppress(Deferred):
                async with self._changing(to, ref, extra="reactions") as message:
                    await self.bot.set_message_reaction(**message, reaction=emojis)
        except (RetryLater, Unreachable) as error:
            raise Undeliverable(str(error)) from None

    @asynccontextmanager
    async def _changing(
        self, to: str, ref: str, *, extra: str = ""
    ) -> AsyncIterator[dict[str, Any]]:
        """Wraps a change to a message, and gives its ids. A change already made is a success."""
        place = Address.parse(to)
        if (message := place.message(ref)) is None:
            raise Undeliverable("the message was sent before the group became a supergroup")
        try:
            async with self.calls.to(place, extra=extra):
                yield {"chat_id": place.chat, "message_id": message}
        except Undeliverable as error:
            if not says(error, "not modified", "to delete not found"):
                raise

    def _keyboard(
        self, to: str, buttons: Sequence[Button], original: Sequence[Button], *, invite: bool
    ) -> InlineKeyboardMarkup | None:
        if not invite:
            return keyboard(buttons, original, None)
        # The payload gives no rights. Whoever follows the link gets only their own messages.
        url = create_deep_linked_url(self.bot.username, "play")
        label = plain(self.desk.words_for(to, "telegram.private_chat"))
        return keyboard(buttons, original, InlineKeyboardButton(label, url=url))

    def _invitations(self, to: str) -> list[str]:
        """The latest messages there with a link to the private chat. An edit must keep the link."""
        return (self.desk.recall(f"invitations:{to}") or "").split()


def _html(parcel: Parcel, size: int) -> str:
    text = without_mentions(parcel.text) if parcel.relayed else parcel.text
    return to_html(with_long_labels(text, parcel.buttons, size), size)


def _text(parcel: Parcel) -> dict[str, Any]:
    """Only relayed talk gets a link's preview, and not if that could uncover a spoiler."""
    previews = parcel.relayed and not has_spoiler(parcel.text)
    return {
        "text": _html(parcel, MessageLimit.MAX_TEXT_LENGTH),
        "link_preview_options": None if previews else NO_PREVIEW,
    }
