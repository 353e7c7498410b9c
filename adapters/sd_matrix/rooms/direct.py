"""Direct chats: which rooms they are, and which one may carry a person's secrets.

A room is direct if it was opened as such and has never had a third member, even an invited one.
"""

import asyncio
from contextlib import suppress

from sd_core.ports import Desk, Uninvited, Unreachable, plain
from sd_matrix import ids
from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import Json
from sd_matrix.client.http import Client
from sd_matrix.rooms.known import Rooms
from sd_matrix.rooms.state import MEGOLM, RoomState
from sd_matrix.settings import Settings

_NEW_CHAT = {
    "preset": "private_chat",
    "is_direct": True,
    "initial_state": [
        {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": MEGOLM}}
    ],
    "power_level_content_override": {"invite": 100},
}


class DirectChats:
    """Finds a person's direct chat, and opens one if there is none."""

    def __init__(self, client: Client, rooms: Rooms, desk: Desk) -> None:
        self._client = client
        self._rooms = rooms
        self._desk = desk
        self._failed: set[str] = set()
        """People whose last invitation failed."""
        self._creating = asyncio.Lock()

    async def mark(self, room_id: str, person: str | None) -> None:
        """Stores who opened a room as a direct chat. Only the invitation says so."""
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

    async def chat_with(self, person: str) -> RoomState:
        """Raises `Unreachable` until they join, since they may join on a device that is new."""
        if not self._chats(person, "join"):
            await self._rooms.read_the_rest()
        if not self._chats(person, "join", "invite"):
            await self._invite(person)
        if not (chats := self._chats(person, "join")):
            raise Unreachable("they have not accepted the invitation to a direct chat yet")
        last_used = self._desk.recall(f"chat:{person}")
        return next((room for room in chats if room.id == last_used), chats[-1])

    async def _invite(self, person: str) -> None:
        if person in self._failed:
            # Each failed try leaves an empty room, so first see whether their server is back.
            with suppress(Refused):
                await self._client.call("GET", "profile", person)
        address = ids.to_core(person)
        chat = _NEW_CHAT | {
            "invite": [person],
            # An invitation that comes with a new room has no reason, so these two give it.
            "name": plain(self._desk.words_for(address, "matrix.chat_name")),
            "topic": plain(self._desk.words_for(address, "matrix.chat_topic")),
        }
        async with self._creating:
            await self._leave_empty_rooms()
            self._failed.add(person)
            try:
                await self._create(chat, person)
            except Refused as refusal:
                if refusal.status == 403:
                    raise Uninvited(str(refusal)) from None
                raise
            self._failed.remove(person)

    async def _create(self, chat: Json, person: str) -> None:
        room_id = (await self._client.call("POST", "createRoom", body=chat))["room_id"]
        room = await self._rooms.created(room_id)
        # A server may make the room and keep quiet about an invitation that it could not send.
        if person not in room.members:
            await self._client.call("POST", "rooms", room_id, "invite", body={"user_id": person})

    async def _leave_empty_rooms(self) -> None:
        for room in list(self._rooms.values()):
            if room.creator == room.bot and room.members.keys() == {room.bot}:
                with suppress(Outage, Refused):
                    await self._client.call("POST", "rooms", room.id, "leave", body={})

    def _chats(self, person: str, *memberships: str) -> list[RoomState]:
        return [
            room
            for room in self._rooms.values()
            if room.membership(person) in memberships
            and room.encrypted
            and not room.successor
            and self.partner(room) == person
        ]


def without_person(desk: Desk, settings: Settings, person: str) -> dict[str, str | None]:
    """For `Desk.remember`. Their chats stay direct, so that they can start again there."""
    # Whoever stands in as the opener may turn the chat into a group only if they could.
    opener = settings.user if settings.welcomes(person) else "nobody"
    theirs = (key for key, value in desk.recall_all("direct:").items() if value == person)
    return {f"chat:{person}": None, **dict.fromkeys(theirs, opener)}
