"""Turns changes of a room into inputs: a welcome, a kick, an upgrade, a promotion."""

from sd_core.ports import Closed, Desk, Input, Moved, Opened, Room
from sd_matrix import ids
from sd_matrix.client.events import Event
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.state import Rooms, RoomState
from sd_matrix.settings import Settings, server_of


def place(room: RoomState) -> Room:
    return Room(ids.to_core(room.id), room.name, room.encrypted)


class Membership:
    def __init__(
        self, settings: Settings, desk: Desk, rooms: Rooms, chats: DirectChats, invites: Invites
    ) -> None:
        self._settings = settings
        self._desk = desk
        self._rooms = rooms
        self._chats = chats
        self._invites = invites

    async def read(self, room: RoomState, event: Event) -> list[Input]:
        """For a state event."""
        if person := self._chats.partner(room):
            return await self._in_chat(room, person, event)
        opener = self._chats.opener(room)
        if opener and opener != room.bot and not self._settings.welcomes(opener):
            # Any player may open a direct chat, but may not make a table of it.
            await self._invites.leave(room.id)
            return []
        if event.joins(room.bot) and room.creator != room.bot:
            return self._arrival(room, event)
        if event.removes(room.bot):
            return [Closed(id=event.event_id, room=ids.to_core(room.id))]
        if (event.type, event.state_key) == ("m.room.tombstone", "") and room.successor:
            return await self._upgrade(room, event)
        return []

    async def _in_chat(self, room: RoomState, person: str, event: Event) -> list[Input]:
        if room.id not in self._rooms:
            await self._chats.mark(room.id, None)
        elif room.membership(person) in ("leave", "ban"):
            await self._invites.leave(room.id)
        elif event.joins(person) or (event.joins(room.bot) and room.creator != room.bot):
            if room.encrypted:
                return [Opened(id=event.event_id, place=room.account(person))]
            await self._desk.post(ids.to_core(room.id), self._desk.words("matrix.not_encrypted"))
        return []

    def _arrival(self, room: RoomState, event: Event) -> list[Input]:
        notes = () if room.may_pin else self._desk.words("matrix.cannot_pin")
        opened = Opened(id=event.event_id, place=place(room), notes=notes)
        # Anyone can name a predecessor: it counts only if the old room's tombstone agrees.
        if self._desk.recall(f"successor:{room.predecessor}") == room.id:
            return [_moved(room), opened]
        return [opened]

    async def _upgrade(self, room: RoomState, event: Event) -> list[Input]:
        await self._desk.remember({f"successor:{room.id}": room.successor})
        new = self._rooms.get(room.successor)
        if new and new.predecessor == room.id:
            return [_moved(new)]
        await self._invites.join(room.successor, via=server_of(event.sender))
        return [Closed(id=event.event_id, room=ids.to_core(room.id))]


def _moved(new: RoomState) -> Moved:
    return Moved(id=f"upgrade {new.id}", old=ids.to_core(new.predecessor), new=ids.to_core(new.id))
