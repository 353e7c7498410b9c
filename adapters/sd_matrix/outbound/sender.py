"""Turns the core's parcels into messages, in the right room."""

from sd_core.ports import Desk, File, Parcel, Undeliverable, Unreachable
from sd_matrix import ids, media
from sd_matrix.choices import with_choices
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client
from sd_matrix.outbound import render
from sd_matrix.outbound.reactions import Reactions
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.state import Rooms, RoomState


class Sender:
    def __init__(
        self,
        client: Client,
        desk: Desk,
        rooms: Rooms,
        chats: DirectChats,
        writer: Writer,
        reactions: Reactions,
    ) -> None:
        self._client = client
        self._desk = desk
        self._rooms = rooms
        self._chats = chats
        self._writer = writer
        self._reactions = reactions
        self._uploads: dict[tuple[str, bool], tuple[str, Json]] = {}
        """For each room, a file that is uploaded while its message waits for the rate limit."""

    async def send(self, parcel: Parcel) -> str:
        room = await self.room(parcel.to)
        content = self._content(parcel)
        if parcel.file:
            content |= await self._upload(room, parcel.id, parcel.file)
            content["body"] = content["body"] or parcel.file.name
        content |= render.relation(
            reply_to=ids.event_in(room.id, parcel.reply_to),
            thread=ids.event_in(room.id, parcel.thread),
        )
        event_id = await self._say(room, content, parcel)
        self._uploads.pop((room.id, room.encrypted), None)
        self._reactions.sent(room.id, event_id, len(parcel.buttons))
        return ids.ref(room.id, event_id)

    async def edit(self, ref: str, parcel: Parcel) -> None:
        room = await self.room(parcel.to)
        if event_id := ids.event_in(room.id, ref):
            await self._say(room, render.replacement(event_id, self._content(parcel)), parcel)
        else:
            await self.send(parcel)

    async def delete(self, to: str, ref: str) -> None:
        room = await self.room(to)
        if not (event_id := ids.event_in(room.id, ref)):
            raise Undeliverable("the message is in a room that was replaced")
        await self._writer.redact(room.id, event_id)

    async def room(self, to: str) -> RoomState:
        if (address := ids.to_matrix(to)).startswith("@"):
            return await self._chats.chat_with(address)
        if address not in self._rooms or self._rooms[address].successor:
            raise Unreachable("the bot is not in this room, or it was replaced")
        return self._rooms[address]

    def _content(self, parcel: Parcel) -> Json:
        """Relayed talk is a person's, and should not be muted as a bot's notices are."""
        msgtype = "m.text" if parcel.relayed else "m.notice"
        return render.message(with_choices(parcel, self._desk), msgtype)

    async def _say(self, room: RoomState, content: Json, parcel: Parcel) -> str:
        only_for = ids.to_matrix(parcel.to) if parcel.private else ""
        return await self._writer.say(room, content, parcel.id, only_for=only_for)

    async def _upload(self, room: RoomState, parcel_id: str, file: File) -> Json:
        key = room.id, room.encrypted
        if key not in self._uploads or self._uploads[key][0] != parcel_id:
            content = await media.upload(self._client, file, encrypt=room.encrypted)
            self._uploads[key] = parcel_id, content
        return self._uploads[key][1]
