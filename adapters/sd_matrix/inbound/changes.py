"""Turns changes of a room into inputs: a welcome, a ban, an upgrade, a promotion."""

from dataclasses import dataclass

from sd_core.ports import Closed, Desk, Input, Membership, Moved, Opened
from sd_matrix import ids
from sd_matrix.client.events import Batch, Event
from sd_matrix.outbound.board import Boards
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.invites import Invites
from sd_matrix.rooms.known import Rooms
from sd_matrix.rooms.state import STANDINGS, RoomState
from sd_matrix.settings import server_of


@dataclass
class Changes:
    """Reads the events that change a room's state."""

    desk: Desk
    rooms: Rooms
    chats: DirectChats
    invites: Invites
    boards: Boards

    async def read(self, room: RoomState, event: Event) -> list[Input]:
        if person := self.chats.partner(room):
            return await self._in_chat(room, person, event)
        opener = self.chats.opener(room)
        if opener and opener != room.bot and not self.invites.settings.welcomes(opener):
            # Any player may open a direct chat, but may not turn it into a group.
            await self.invites.leave(room.id)
            return []
        if event.joins(room.bot) and room.creator != room.bot:
            return self._joined(room, event)
        if event.removes(room.bot):
            return [Closed(id=event.event_id, room=ids.to_core(room.id))]
        if (event.type, event.state_key) == ("m.room.tombstone", "") and room.successor:
            return await self._upgraded(room, event)
        if event.type in ("m.room.power_levels", "m.room.encryption"):
            return self._changed(room, event.event_id)
        needs_board = event.joins(event.sender) and self.boards.is_posted(room)
        return _came_or_went(room, event) + (
            self._changed(room, event.event_id) if needs_board else []
        )

    def standings(self, room: RoomState, token: str) -> list[Input]:
        """Where each player stands, for a room in which the bot may have missed something."""
        if self.chats.partner(room):
            return []
        return [
            Membership(
                id=f"standing {token} {room.id} {number}",
                room=ids.to_core(room.id),
                account=ids.to_core(user),
                standing=room.standing(user),
            )
            for number, user in enumerate(sorted(room.members))
            if self.desk.plays(ids.to_core(user))
        ]

    def new_devices(self, batch: Batch) -> list[Input]:
        """A new device cannot decrypt the board, and may be the one that a secret waits for."""
        found, users = list[Input](), set(batch.device_lists.changed)
        for room in self.rooms.values() if users else ():
            input_id = f"devices {batch.next_batch} {room.id}"
            if (person := self.chats.partner(room)) in users:
                found.append(Opened(id=input_id, place=room.account(person), quiet=True))
            elif room.encrypted and users & room.members.keys() and self.boards.is_posted(room):
                found += self._changed(room, input_id)
        return found

    def _changed(self, room: RoomState, input_id: str) -> list[Input]:
        is_open = room.id in self.rooms and room.may_speak and not room.successor
        if not is_open or room.creator == room.bot:
            return []
        return [Opened(id=input_id, place=room.place, quiet=True)]

    async def _in_chat(self, room: RoomState, person: str, event: Event) -> list[Input]:
        if room.id not in self.rooms:
            await self.chats.mark(room.id, None)
        elif room.membership(person) in ("leave", "ban"):
            await self.invites.leave(room.id)
        elif event.joins(person) or (event.joins(room.bot) and room.creator != room.bot):
            if room.encrypted:
                return [Opened(id=event.event_id, place=room.account(person))]
            text = self.desk.words_for(ids.to_core(person), "matrix.not_encrypted")
            await self.desk.post(ids.to_core(room.id), text)
        return []

    def _joined(self, room: RoomState, event: Event) -> list[Input]:
        notes = () if room.may_pin else self.desk.words_for(room.place.id, "matrix.cannot_pin")
        opened = Opened(id=event.event_id, place=room.place, notes=notes)
        # Anyone can name a predecessor: it counts only if the old room's tombstone agrees.
        if self.desk.recall(f"successor:{room.predecessor}") == room.id:
            return [_moved(room), opened]
        return [opened]

    async def _upgraded(self, room: RoomState, event: Event) -> list[Input]:
        await self.desk.remember({f"successor:{room.id}": room.successor})
        new = self.rooms.get(room.successor)
        if new and new.predecessor == room.id:
            return [_moved(new)]
        await self.invites.join(room.successor, via=server_of(event.sender))
        return [Closed(id=event.event_id, room=ids.to_core(room.id))]


def _came_or_went(room: RoomState, event: Event) -> list[Input]:
    before, now = event.memberships
    if event.state_key == room.bot or now == before or now not in STANDINGS:
        return []
    change = Membership(
        id=f"standing {event.event_id}",
        room=ids.to_core(room.id),
        account=ids.to_core(event.state_key or ""),
        standing=STANDINGS[now],
    )
    return [change]


def _moved(new: RoomState) -> Moved:
    return Moved(id=f"upgrade {new.id}", old=ids.to_core(new.predecessor), new=ids.to_core(new.id))
