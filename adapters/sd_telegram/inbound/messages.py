"""Hands people's messages, edits and reactions to the desk."""

import re
from itertools import pairwise
from zlib import crc32

import telegram
from msgspec.structs import replace

from sd_core.ports import Desk, Edit, Message, Reaction, Text, plain
from sd_telegram.address import Address, is_group, ref_of
from sd_telegram.chats import Chats
from sd_telegram.inbound import pieces, reading
from sd_telegram.inbound.attachments import attachment_of
from sd_telegram.inbound.membership import MembershipHandler
from sd_telegram.inbound.posts import Posts

# An edit is compared with the text before it for this many of a room's latest messages.
CHECKSUMS_KEPT = 1000
_START = re.compile(r"/start(\s|$)", re.IGNORECASE)


class MessageHandler:
    """Handles new and edited messages."""

    def __init__(
        self,
        bot: telegram.Bot,
        desk: Desk,
        chats: Chats,
        posts: Posts,
        membership: MembershipHandler,
    ) -> None:
        self._bot = bot
        self._desk = desk
        self._chats = chats
        self._posts = posts
        self._membership = membership

    async def new(self, message: telegram.Message, place: Address, key: str) -> None:
        if (said := reading.read(message, key, None, self._bot.bot)) is None:
            return
        if self._posts.whole_ref(place, said.ref) != said.ref:  # A piece, delivered again.
            return
        if not self._chats.access.allows(place.chat, said.text):
            await self._chats.access.refuse(place)
            return
        remember = _checksum(message, said, place) if is_group(place.chat) else {}
        if later := pieces.later(message):
            said, remember = self._joined(said, [message, *later], place)
        is_command = self._desk.is_command(said.text)
        if is_command and not said.inert and _START.match(plain(said.text)):
            await self._membership.greet(message.chat, place, key, said.sender)
            return
        replied = reading.replied_message(message) if is_command else None
        # A reply to the bot may answer a question, and so can act like a command.
        replies_to_bot = bool(said.reply_to) and said.reply_to_sender is None
        may_act = (is_command or replies_to_bot) and not (said.inert or said.anonymous)
        user = Address.parse(said.sender.id).chat
        reply_to = said.reply_to and self._posts.whole_ref(place, said.reply_to)
        said = replace(
            said,
            admin=may_act and await self._chats.admins.include(place.chat, user),
            room=await self._chats.room(message.chat, place),
            reply_to=reply_to,
            replied_text=(self._posts.text(reply_to) or reading.text_of(replied))
            if replied
            else (),
            replied_attachment=attachment_of(replied) if replied else None,
        )
        receipt = await self._desk.receive(said, remember)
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
        is_piece = self._posts.is_piece(place, said.ref)
        checksum = _checksum(message, said, place) if room or is_piece else {}
        if any(self._desk.recall(name) == value for name, value in checksum.items()):
            return
        ref = self._posts.whole_ref(place, said.ref)
        text = self._posts.revise(ref, said.ref, said.text) if is_piece else said.text
        if text is None:
            notice = self._desk.words_for(place.id, "telegram.edit_not_followed")
            await self._desk.post(place.id, notice, private=not room)
            await self._desk.remember(checksum)
            return
        edit = Edit(
            id=key, ref=ref, sender=said.sender, room=room, text=text, quotation=said.quotation
        )
        await self._desk.receive(edit, checksum)

    async def reacted(self, change: telegram.MessageReactionUpdated, key: str) -> None:
        """Telegram tells only an admin, and does not say in which topic. One emoji each crosses."""
        chat, user = change.chat.id, change.user
        if not (user and is_group(chat) and self._chats.access.allows(chat)):
            return
        emojis = (e.emoji for e in change.new_reaction if isinstance(e, telegram.ReactionTypeEmoji))
        ref = ref_of(chat, change.message_id)
        reaction = Reaction(
            id=key,
            ref=ref,
            own_ref=f"{ref} by {user.id}",
            sender=reading.account_of(user),
            room=Address(chat).id,
            emoji=["", *emojis][-1],
        )
        await self._desk.receive(reaction)

    def _joined(
        self, first: Message, messages: list[telegram.Message], place: Address
    ) -> tuple[Message, dict[str, str]]:
        """The one post that these pieces make, and what to remember of them."""
        texts, remember = dict[str, Text](), dict[str, str]()
        for message in messages:
            if piece := reading.read(message, first.id, None, self._bot.bot):
                texts[piece.ref] = piece.text
                remember |= _checksum(message, piece, place)
        seams = [pieces.seam(a.text or "", b.text or "") for a, b in pairwise(messages)]
        remember |= self._posts.add(place, Address.parse(first.sender.id).chat, texts, seams)
        return replace(first, text=self._posts.text(first.ref)), remember


def _checksum(message: telegram.Message, said: Message, place: Address) -> dict[str, str]:
    """What to remember of a message. The keys are reused, so their number is bounded."""
    spans = [(span.text, sorted(span.styles), span.link, span.mention) for span in said.text]
    key = f"checksum:{message.id % CHECKSUMS_KEPT}:{place.id}"
    return {key: f"{crc32(ascii((said.ref, spans)).encode()):x}"}
