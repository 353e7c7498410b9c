"""Decides what each update means, and hands it to the desk."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress

import telegram
from msgspec.structs import replace
from telegram import Bot, CallbackQuery, Chat, ChatMember, ChatMemberUpdated, Update
from telegram.constants import CallbackQueryLimit
from telegram.error import BadRequest, TelegramError

from sd_core.ports import Closed, Desk, Edit, Message, Opened, Press, Span, Text, plain
from sd_telegram import inbound
from sd_telegram.address import Address, is_group, ref_of
from sd_telegram.admins import LOOKUP_TIMEOUT, Admins
from sd_telegram.chats import Chats
from sd_telegram.markup import shorten
from sd_telegram.retrying import until_answered

log = logging.getLogger(__name__)

ANSWER_WITHIN = 15
# Wider than the core's parser, which forgives invisible marks and full-width prefixes.
_COMMAND = re.compile(r"\W*[/!／！]")
_START = re.compile(r"/start(\s|$)", re.IGNORECASE)


class Reception:
    def __init__(
        self, bot: Bot, desk: Desk, chats: Chats, admins: Admins, errands: asyncio.TaskGroup
    ) -> None:
        self._bot = bot
        self._desk = desk
        self._chats = chats
        self._admins = admins
        self._errands = errands

    async def take(self, updates: Sequence[Update]) -> None:
        # Moves come first: news of the supergroup may precede the news that it is the old group.
        for update in sorted(updates, key=lambda update: not _is_move(update.message)):
            try:
                await self._take(update)
            except (AttributeError, LookupError, TypeError, ValueError):
                # The library lets through an update that lacks what the reference promises.
                log.exception("Skipped update %s, which cannot be read", update.update_id)

    async def _take(self, update: Update) -> None:
        if (message := update.message) and _is_move(message):
            old = message.migrate_from_chat_id or message.chat_id
            await self._chats.move(old, message.migrate_to_chat_id or message.chat_id)
        elif message:
            await self._hear(message, _key(update, message))
        elif message := update.edited_message:
            await self._hear_edit(message, _key(update, message))
        elif query := update.callback_query:
            notice = await self._press(query)
            self._errands.create_task(_answer(query, notice))
        elif change := update.my_chat_member:
            self._admins.forget(change.chat.id)
            await self._come_or_go(change, _key(update, change))
        elif change := update.chat_member:
            self._admins.forget(change.chat.id)

    async def _hear(self, message: telegram.Message, key: str) -> None:
        place = self._place(message)
        if (said := inbound.read(message, key, place, self._bot.bot)) is None:
            return
        if not self._chats.serves(place.chat, said.text):
            await self._chats.turn_away(place)
        elif _START.match(plain(said.text)) and not said.inert:
            notes = await self._shortcomings(place.chat) if said.room else ()
            await self._desk.receive(Opened(id=key, place=said.room or said.sender, notes=notes))
        elif message.from_user and _may_act(said):
            admin = await self._is_admin(place, message.from_user)
            await self._hand_in(replace(said, admin=admin), place)
        else:
            await self._desk.receive(said)

    async def _hear_edit(self, message: telegram.Message, key: str) -> None:
        place = self._place(message)
        said = inbound.read(message, key, place, self._bot.bot)
        if said and said.room and said.text and self._chats.serves(place.chat):
            await self._desk.receive(
                Edit(id=key, ref=said.ref, sender=said.sender, room=said.room, text=said.text)
            )

    async def _press(self, query: CallbackQuery) -> str:
        """Returns what to tell the presser."""
        message = query.message
        if message is None or not self._chats.serves((place := self._place(message)).chat):
            return plain(self._desk.words("telegram.not_served"))
        press = Press(
            id=f"press:{query.id}",
            ref=ref_of(message.chat.id, message.message_id),
            sender=inbound.account_of(query.from_user),
            room=inbound.room_of(message.chat, place),
            token=query.data or "",
            admin=await self._is_admin(place, query.from_user),
            acknowledged=True,
        )
        return await self._hand_in(press, place)

    async def _hand_in(self, said: Message | Press, place: Address) -> str:
        receipt = await self._desk.receive(said)
        if receipt.accepted is False:
            self._admins.doubt(place.chat)
        return receipt.notice

    async def _come_or_go(self, change: ChatMemberUpdated, key: str) -> None:
        chat, place = change.chat, Address(change.chat.id)
        was, now = _may_speak(change.old_chat_member), _may_speak(change.new_chat_member)
        room = inbound.room_of(chat, place)
        moved_on = self._chats.current(chat.id) != chat.id
        if was == now or room is None or chat.type == Chat.CHANNEL or moved_on:
            return
        if not now:
            await self._desk.receive(Closed(id=key, room=room.id))
        elif self._chats.serves(chat.id):
            notes = await self._shortcomings(chat.id)
            await self._desk.receive(Opened(id=key, place=room, notes=notes))
        else:
            await self._chats.turn_away(place)

    async def _shortcomings(self, chat: int) -> Text:
        """What privacy mode and missing rights will prevent here, a line each."""
        rights = await self._admins.own_rights(chat)
        with suppress(TelegramError):
            await self._bot.get_me(read_timeout=LOOKUP_TIMEOUT)  # Privacy mode may have changed.
        notes: list[Text] = []
        if not (rights or self._bot.can_read_all_group_messages):
            notes.append(self._desk.words("telegram.privacy", bot=self._bot.username))
        if not (rights and rights.can_pin_messages):
            notes.append(self._desk.words("telegram.no_pin"))
        return tuple(span for note in notes for span in (Span("\n"), *note))[1:]

    async def _is_admin(self, place: Address, user: telegram.User) -> bool:
        return is_group(place.chat) and await self._admins.include(place.chat, user.id)

    def _place(self, message: telegram.MaybeInaccessibleMessage) -> Address:
        return Address(self._chats.current(message.chat.id), inbound.topic_of(message))


async def _answer(query: CallbackQuery, notice: str) -> None:
    """Gives up on an answer that is too late, as for a press made while the bot was down."""

    async def attempt() -> None:
        with suppress(BadRequest):
            await query.answer(
                shorten(notice, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
            )

    with suppress(TimeoutError):
        await asyncio.wait_for(until_answered(attempt), ANSWER_WITHIN)


def _key(update: Update, event: telegram.Message | ChatMemberUpdated) -> str:
    """Update ids start anew after an idle week, so the date keeps them apart."""
    return f"{update.update_id}@{event.date.timestamp():.0f}"


def _is_move(message: telegram.Message | None) -> bool:
    return bool(message and (message.migrate_to_chat_id or message.migrate_from_chat_id))


def _may_act(said: Message) -> bool:
    """A command may act, and so may a reply to the bot, which could be answering a prompt."""
    answers_the_bot = bool(said.reply_to) and said.reply_to_sender is None
    spoken = not (said.inert or said.anonymous)
    return spoken and (answers_the_bot or _COMMAND.match(plain(said.text)) is not None)


def _may_speak(member: ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member and member.can_send_messages
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
