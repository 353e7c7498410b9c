"""Turns the core's parcels into messages, in the right room."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from sd_core.ports import (
    Button,
    Desk,
    File,
    Parcel,
    Text,
    Undeliverable,
    Unreachable,
    plain,
    stacked,
)
from sd_matrix import ids, media
from sd_matrix.choices import Choices, keycaps
from sd_matrix.client.errors import Outage, Refused, Throttled
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client
from sd_matrix.companions import companion_of, pair
from sd_matrix.outbound import render
from sd_matrix.outbound.polls import Polls
from sd_matrix.outbound.reactions import Reactions
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.known import Rooms
from sd_matrix.rooms.state import RoomState

log = logging.getLogger(__name__)


@dataclass
class Sender:
    """Sends, edits and deletes the bot's messages."""

    client: Client
    desk: Desk
    rooms: Rooms
    chats: DirectChats
    writer: Writer
    choices: Choices
    reactions: Reactions
    polls: Polls
    _uploads: dict[tuple[str, bool], tuple[str, Json]] = field(default_factory=dict)
    """For each room, the last file uploaded, so that a second attempt does not upload it again."""

    async def send(self, parcel: Parcel) -> str:
        room = await self.room(parcel.to)
        text = self.choices.listed(parcel)
        if parcel.file:
            event_id = await self._send_file(room, parcel, parcel.file, text)
        else:
            event_id = await self._send_text(room, parcel, text)
        try:
            await self.polls.start(room, event_id, parcel, _relation(room, "", parcel.thread))
        except Throttled as throttled:
            # The message has gone, so the core must try this same parcel again.
            raise Outage(str(throttled)) from None
        except (Refused, Undeliverable) as refusal:
            log.warning("No poll can be started in %s (%s).", room.id, refusal)
        self.reactions.add_row(room.id, event_id, keycaps(parcel))
        await self.choices.sent(parcel)
        return ids.ref(room.id, event_id)

    async def edit(self, ref: str, parcel: Parcel) -> None:
        room = await self.room(parcel.to)
        if event_id := ids.event_in(room.id, ref):
            content = self._content(parcel, self.choices.listed(parcel))
            await self._write(room, parcel, render.replacement(event_id, content), parcel.id)
        else:
            await self.send(parcel)

    async def delete(self, to: str, ref: str) -> None:
        room, event_id = await self.event(to, ref)
        if file := companion_of(self.desk, "file", room.id, event_id):
            await self.writer.redact(room.id, file)
        await self.writer.redact(room.id, event_id)

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        """The numbers stay in the text, because an edit counts against the rate limit."""
        room_id, _, message = ref.partition(" ")
        if not buttons:
            self.reactions.drop_row(room_id, message)
        if companion_of(self.desk, "poll", room_id, message):
            await self.polls.end(*await self.event(to, ref), buttons)

    async def room(self, to: str) -> RoomState:
        if (address := ids.to_matrix(to)).startswith("@"):
            return await self.chats.chat_with(address)
        room = await self.rooms.find(address)
        if not room or room.successor:
            raise Unreachable("the bot is not in this room, or it was replaced")
        return room

    async def event(self, to: str, ref: str) -> tuple[RoomState, str]:
        room = await self.room(to)
        if not (event_id := ids.event_in(room.id, ref)):
            raise Undeliverable("the message is in a room that was replaced")
        return room, event_id

    async def _send_text(self, room: RoomState, parcel: Parcel, text: Text) -> str:
        content = self._content(parcel, text) | _relation(room, parcel.quotes, parcel.thread)
        return await self._write(room, parcel, content, parcel.id)

    async def _send_file(self, room: RoomState, parcel: Parcel, file: File, caption: Text) -> str:
        try:
            content = await self._upload(room, parcel.id, file)
        except Refused as refusal:
            if refusal.status == 401:
                raise
            log.warning("The Matrix homeserver refused a file for %s (%s).", room.id, refusal)
            note = self.desk.words_for(parcel.to, "matrix.upload_refused", name=file.name)
            return await self._send_text(room, parcel, stacked(caption, note))
        if file.spoiler:
            caption = stacked(caption, self.desk.words_for(parcel.to, "matrix.spoiler_file"))
        if caption and content["msgtype"] == "m.image":
            content, caption = content | self._content(parcel, caption) | {"msgtype": "m.image"}, ()
        if not caption:
            content = content | _relation(room, parcel.quotes, parcel.thread)
            return await self._write(room, parcel, content, parcel.id)
        # Older clients save a file under its `body`, so a caption cannot go there.
        caption_id = await self._send_text(room, parcel, caption)
        content = content | _relation(room, "", parcel.thread)
        try:
            file_id = await self._write(room, parcel, content, f"{parcel.id}-file")
        except Throttled as throttled:
            # The caption has gone, so the core must try this same parcel again.
            raise Outage(str(throttled)) from None
        await self.desk.remember(pair("file", room.id, caption_id, file_id))
        return caption_id

    def _content(self, parcel: Parcel, text: Text) -> Json:
        """Clients never notify for an `m.notice`, even if it mentions someone."""
        is_spoken = parcel.relayed or any(span.speaker for span in text[:1])
        is_notice = not (parcel.private or is_spoken or render.pinged(text))
        cover = plain(self.desk.words_for(parcel.to, "matrix.spoiler"))
        return render.message(text, "m.notice" if is_notice else "m.text", cover=cover)

    async def _write(self, room: RoomState, parcel: Parcel, content: Json, txn: str) -> str:
        only_for = ids.to_matrix(parcel.to) if parcel.private else ""
        return await self.writer.say(room, content, txn, only_for=only_for)

    async def _upload(self, room: RoomState, parcel_id: str, file: File) -> Json:
        key = room.id, room.encrypted
        if key not in self._uploads or self._uploads[key][0] != parcel_id:
            content = await media.upload(self.client, file, encrypt=room.encrypted)
            self._uploads[key] = parcel_id, content
        return self._uploads[key][1]


def _relation(room: RoomState, reply_to: str, thread: str) -> Json:
    return render.relation(
        reply_to=ids.event_in(room.id, reply_to), thread=ids.event_in(room.id, thread)
    )
