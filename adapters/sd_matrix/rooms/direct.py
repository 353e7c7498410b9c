"""Direct chats: which rooms they are, and which one may carry a person's secrets.

A room is direct if it was opened as such and has never had a third member, even an invited one.
"""

from sd_core.ports import Desk, Unreachable
from sd_matrix.client.http import Client
from sd_matrix.rooms.state import Rooms, RoomState

_NEW_CHAT = {
    "preset": "private_chat",
    "initial_state": [
        {"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}
    ],
    "power_level_content_override": {"invite": 100},
}


class DirectChats:
    def __init__(self, client: Client, rooms: Rooms, desk: Desk) -> None:
        self._client = client
        self._rooms = rooms
        self._desk = desk
        self._opening: dict[str, str] = {}
        """By person: a chat that was created, until a sync shows them invited to it."""

    async def mark(self, room_id: str, person: str | None) -> None:
        """Notes whose direct chat a room was opened as, which only its invitation tells."""
        if self._desk.recall(f"direct:{room_id}") != person:
            await self._desk.remember({f"direct:{room_id}": person})

    def opener(self, room: RoomState) -> str | None:
        return room.bot if room.creator == room.bot else self._desk.recall(f"direct:{room.id}")

    def partner(self, room: RoomState) -> str | None:
        """The other person, if this is a direct chat."""
        if len(room.members) == 2 and self.opener(room):
            return next(user for user in room.members if user != room.bot)
        return None

    async def heard_in(self, room: RoomState, person: str) -> None:
        """Someone with several chats is answered in the one that they last used."""
        if room.encrypted and self._desk.recall(f"chat:{person}") != room.id:
            await self._desk.remember({f"chat:{person}": room.id})

    def synced(self, room: RoomState) -> None:
        for person in room.members.keys() & self._opening.keys():
            if self._opening[person] == room.id:
                del self._opening[person]

    async def chat_with(self, person: str) -> RoomState:
        """Raises `Unreachable` until they are in one: an invitee may lack the device to read it."""
        if not self._chats(person, "join", "invite"):
            await self._invite(person)
        if not (chats := self._chats(person, "join")):
            raise Unreachable("they have not accepted the invitation to a direct chat yet")
        last_used = self._desk.recall(f"chat:{person}")
        return next((room for room in chats if room.id == last_used), chats[-1])

    async def _invite(self, person: str) -> None:
        """In two steps, or every try at a server that is down would leave an empty room behind."""
        if person not in self._opening:
            created = await self._client.call("POST", "createRoom", body=_NEW_CHAT)
            self._opening[person] = created["room_id"]
        member = ("rooms", self._opening[person], "state", "m.room.member", person)
        await self._client.call("PUT", *member, body={"membership": "invite", "is_direct": True})

    def _chats(self, person: str, *memberships: str) -> list[RoomState]:
        return [
            room
            for room in self._rooms.values()
            if room.membership(person) in memberships
            and room.encrypted
            and not room.successor
            and self.partner(room) == person
        ]
