"""Hands people's messages, edits and reactions to the desk."""

import re
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import telegram
from msgspec.structs import replace

from sd_core.ports import Desk, Edit, Message, Reaction, plain
from sd_telegram.address import Address, is_group, ref_of
from sd_telegram.chats import Chats
from sd_telegram.inbound import pieces, reading
from sd_telegram.inbound.attachments import attachment_of, rich_files
from sd_telegram.inbound.membership import MembershipHandler
from sd_telegram.inbound.posts import Post, Posts, piece_key

# An edit is compared with the text before it for this many of a room's latest messages.
CHECKSUMS_KEPT = 1000
_START = re.compile(r"/start(\s|$)", re.IGNORECASE)


@dataclass
class MessageHandler:
    """Handles new and edited messages."""

    bot: telegram.Bot
    desk: Desk
    chats: Chats
    posts: Posts
    membership: MembershipHandler

    async def new(self, message: telegram.Message, place: Address, key: str) -> None:
        if (said := reading.read(message, key, self.bot.bot)) is None:
            return
        if self.posts.first_of(place, said.ref) not in (None, said.ref):  # Delivered again.
            return
        if not self.chats.access.allows(place.chat, said.text):
            await self.chats.access.refuse(place)
            return
        remember = _checksum(message, said, place) if is_group(place.chat) else {}
        if later := pieces.later(message):
            said, remember = self._joined(said, [message, *later], place)
        is_command = self.desk.is_command(said.text)
        if is_command and not said.inert and _START.match(plain(said.text)):
            await self.membership.greet(message.chat, place, key, said.sender)
            return
        if replied := reading.replied_message(message):
            said = await self._as_reply(said, replied, place, is_command=is_command)
        # A reply to the bot may answer a question, and so can act like a command.
        replies_to_bot = bool(said.reply_to) and said.reply_to_sender is None
        may_act = (is_command or replies_to_bot) and not (said.inert or said.anonymous)
        user = Address.parse(said.sender.id).chat
        said = replace(
            said,
            admin=may_act and await self.chats.admins.include(place.chat, user),
            room=await self.chats.room(message.chat, place),
        )
        if (await self.desk.receive(said, remember)).accepted is False:
            self.chats.admins.forget_if_unreliable(place.chat)
        # The core takes one file with a message, so each other file is a message of its own.
        for number, file in enumerate(rich_files(message)[1:]):
            rest = replace(said, id=f"{key}/{number}", ref=f"{said.ref}/{number}", inert=True)
            await self.desk.receive(replace(rest, text=(), quotation=(), attachment=file))
        if said.room and not said.room.hears_talk and pieces.seems_cut([message, *later][-1]):
            await self._tell(place, "telegram.rest_not_heard")

    async def edited(self, message: telegram.Message, place: Address, key: str) -> None:
        """Telegram can also report an edit when someone only reacts. That is not passed on."""
        was_edited = message.edit_date and not message.forward_origin
        if not was_edited or not self.chats.access.allows(place.chat):
            return
        if (said := reading.read(message, key, self.bot.bot)) is None:
            return
        room = await self.chats.room(message.chat, place)
        first = self.posts.first_of(place, said.ref)
        if post := self.posts.find(place, first) if first else None:
            post.pieces[said.ref] = said.text
            self.posts.put(place, post)
        checksum = _checksum(message, said, place) if room or first else {}
        if any(self.desk.recall(name) == value for name, value in checksum.items()):
            return
        if first and not post:
            await self._edited_alone(replace(said, room=room, reply_to=first), place, checksum)
            return
        edit = Edit(
            id=key,
            ref=first or said.ref,
            sender=said.sender,
            room=room,
            text=post.text if post else said.text,
            quotation=said.quotation,
        )
        await self.desk.receive(edit, checksum)

    async def reacted(self, change: telegram.MessageReactionUpdated, key: str) -> None:
        """Telegram tells only an admin, and does not say in which topic. One emoji each crosses."""
        chat, user = change.chat.id, change.user
        if not (user and is_group(chat) and self.chats.access.allows(chat)):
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
        await self.desk.receive(reaction)

    async def _as_reply(
        self, said: Message, replied: telegram.Message, place: Address, *, is_command: bool
    ) -> Message:
        first = self.posts.first_of(place, said.reply_to)
        post = self.posts.find(place, first) if first else None
        if first and (post or not is_command or not await self.posts.comes_apart(place, first)):
            said = replace(said, reply_to=first)
        if not is_command:
            return said
        text = post.text if post else reading.text_of(replied)
        return replace(said, replied_text=text, replied_attachment=attachment_of(replied))

    def _joined(
        self, first: Message, messages: list[telegram.Message], place: Address
    ) -> tuple[Message, dict[str, str]]:
        """The one post that these pieces make, and what to remember of them."""
        seams = [pieces.seam(a.text or "", b.text or "") for a, b in pairwise(messages)]
        post, remember = Post(first.sender.id, {}, seams), dict[str, str]()
        for message in messages:
            if piece := reading.read(message, first.id, self.bot.bot):
                post.pieces[piece.ref] = piece.text
                remember |= _checksum(message, piece, place)
                remember[piece_key(place, piece.ref)] = first.ref
        self.posts.put(place, post)
        return replace(first, text=post.text), remember

    async def _edited_alone(self, piece: Message, place: Address, checksum: dict[str, str]) -> None:
        """The other pieces are not known, so this one must not replace the whole post."""
        if any(self.desk.typed(place.id, ref) is not None for ref in (piece.ref, piece.reply_to)):
            await self._tell(place, "telegram.edit_not_followed")
        elif piece.room:
            # It was only talk, so the linked rooms get the new piece as a reply to it.
            await self.desk.receive(replace(piece, ref=f"{piece.ref}/{piece.id}", inert=True))
        await self.desk.remember(checksum)

    async def _tell(self, place: Address, phrase: str) -> None:
        notice = self.desk.words_for(place.id, phrase)
        await self.desk.post(place.id, notice, private=not is_group(place.chat))


def _checksum(message: telegram.Message, said: Message, place: Address) -> dict[str, str]:
    """What to remember of a message. The keys are reused, so their number is bounded."""
    spans = [(span.text, sorted(span.styles), span.link, span.mention) for span in said.text]
    key = f"checksum:{message.id % CHECKSUMS_KEPT}:{place.id}"
    return {key: f"{crc32(ascii((said.ref, spans)).encode()):x}"}
