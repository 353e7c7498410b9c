"""Hands people's messages and edits to the desk."""

import re
from zlib import crc32

import telegram
from msgspec.structs import replace

from sd_core.ports import Desk, Edit, Message, plain
from sd_telegram.address import Address
from sd_telegram.chats import Chats
from sd_telegram.inbound import reading
from sd_telegram.inbound.membership import MembershipHandler

# An edit is compared with the text before it for this many of a room's latest messages.
CHECKSUMS_KEPT = 1000
_START = re.compile(r"/start(\s|$)", re.IGNORECASE)


class MessageHandler:
    """Handles new and edited messages."""

    def __init__(
        self, bot: telegram.Bot, desk: Desk, chats: Chats, membership: MembershipHandler
    ) -> None:
        self._bot = bot
        self._desk = desk
        self._chats = chats
        self._membership = membership

    async def new(self, message: telegram.Message, place: Address, key: str) -> None:
        if (said := reading.read(message, key, None, self._bot.bot)) is None:
            return
        if not self._chats.access.allows(place.chat, said.text):
            await self._chats.access.refuse(place)
            return
        is_command = self._desk.is_command(said.text)
        if is_command and not said.inert and _START.match(plain(said.text)):
            await self._membership.greet(message.chat, place, key, said.sender)
            return
        replied = reading.replied_message(message) if is_command else None
        # A reply to the bot may answer a question, and so can act like a command.
        replies_to_bot = bool(said.reply_to) and said.reply_to_sender is None
        may_act = (is_command or replies_to_bot) and not (said.inert or said.anonymous)
        user = Address.parse(said.sender.id).chat
        said = replace(
            said,
            admin=may_act and await self._chats.admins.include(place.chat, user),
            room=await self._chats.room(message.chat, place),
            replied_text=reading.text_of(replied) if replied else (),
        )
        receipt = await self._desk.receive(said, _checksum(message, said))
        if receipt.accepted is False:
            self._chats.admins.forget_if_unreliable(place.chat)

    async def edited(self, message: telegram.Message, place: Address, key: str) -> None:
        """Telegram can also report an edit when someone only reacts. That is not passed on."""
        was_edited = message.edit_date and not message.forward_origin
        if not was_edited or not self._chats.access.allows(place.chat):
            return
        room = await self._chats.room(message.chat, place)
        if (said := reading.read(message, key, room, self._bot.bot)) is None:
            return
        checksum = _checksum(message, said)
        if not any(self._desk.recall(name) == value for name, value in checksum.items()):
            edit = Edit(
                id=key,
                ref=said.ref,
                sender=said.sender,
                room=room,
                text=said.text,
                quotation=said.quotation,
            )
            await self._desk.receive(edit, checksum)


def _checksum(message: telegram.Message, said: Message) -> dict[str, str]:
    """What to remember of a group's message. The keys are reused, so their number is bounded."""
    if not said.room:
        return {}
    spans = [(span.text, sorted(span.styles), span.link, span.mention) for span in said.text]
    key = f"checksum:{message.id % CHECKSUMS_KEPT}:{said.room.id}"
    return {key: f"{crc32(ascii((said.ref, spans)).encode()):x}"}
