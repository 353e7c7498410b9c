"""Joining and leaving rooms.

An invitation is delivered once, so it is stored until it is answered. Answers are given beside the
sync loop, since joining a room on another server can take minutes.
"""

import asyncio
import logging
from contextlib import suppress

import msgspec

from sd_core.ports import Desk
from sd_matrix import ids
from sd_matrix.budget import Budget
from sd_matrix.client import Client, Outage, Refused, pause_after
from sd_matrix.direct import DirectChats
from sd_matrix.events import Invited, Json, shaped
from sd_matrix.rooms import Rooms
from sd_matrix.settings import Settings

log = logging.getLogger(__name__)

MOST_TRIES = 100
_KEY = "errands"


class _Stripped(msgspec.Struct):
    type: str = ""
    state_key: str = ""
    sender: str = ""
    content: Json = {}


class Errand(msgspec.Struct):
    join: bool
    via: str | None = None


class Door:
    def __init__(
        self,
        client: Client,
        settings: Settings,
        desk: Desk,
        rooms: Rooms,
        chats: DirectChats,
        budget: Budget,
    ) -> None:
        self._client = client
        self._settings = settings
        self._desk = desk
        self._rooms = rooms
        self._chats = chats
        self._budget = budget
        self._errands = msgspec.json.decode(desk.recall(_KEY) or "{}", type=dict[str, Errand])
        self._knock = asyncio.Event()

    async def invited(self, room_id: str, invited: Invited) -> None:
        events = (shaped(event, _Stripped) for event in invited.invite_state.events)
        ours = [e for e in events if (e.type, e.state_key) == ("m.room.member", self._client.user)]
        if not ours:
            return
        inviter, direct = ours[-1].sender, ours[-1].content.get("is_direct") is True
        replaced = next((room for room in self._rooms.values() if room.successor == room_id), None)
        if replaced and self._chats.partner(replaced):
            direct = True
        welcome = (
            self._settings.welcomes(inviter)
            or (direct and self._desk.plays(ids.to_core(inviter)))
            or replaced is not None
        )
        if welcome:
            await self._chats.mark(room_id, inviter if direct else None)
        else:
            log.info("Declined an invitation from %s, who is not in invites_from.", inviter)
        await self._plan(room_id, Errand(join=welcome))

    async def join(self, room_id: str, via: str) -> None:
        if room_id not in self._errands:
            await self._plan(room_id, Errand(join=True, via=via))

    async def leave(self, room_id: str) -> None:
        await self._plan(room_id, Errand(join=False))

    async def attend(self) -> None:
        """Runs the errands until cancelled. One that keeps failing holds up no other."""
        failures: dict[str, int] = {}
        while True:
            self._knock.clear()
            pauses = []
            for room_id, errand in list(self._errands.items()):
                tries = failures.pop(room_id, 0)
                try:
                    await self._run(room_id, errand)
                except Outage as outage:
                    if tries < MOST_TRIES:
                        failures[room_id] = tries + 1
                        pauses.append(pause_after(outage, tries))
                        continue
                    log.warning("Gave up on the room %s (%s).", room_id, outage)
                if self._errands[room_id] is errand:
                    del self._errands[room_id]
                    await self._store()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(pauses, default=None)):
                    await self._knock.wait()

    async def _run(self, room_id: str, errand: Errand) -> None:
        try:
            if errand.join:
                await self._client.call("POST", "join", room_id, body={}, via=errand.via)
            else:
                await self._client.call("POST", "rooms", room_id, "leave", body={})
        except Refused as refusal:
            log.info("Could not %s %s (%s).", "join" if errand.join else "leave", room_id, refusal)
        else:
            self._budget.spend()

    async def _plan(self, room_id: str, errand: Errand) -> None:
        self._errands[room_id] = errand
        await self._store()
        self._knock.set()

    async def _store(self) -> None:
        await self._desk.remember({_KEY: msgspec.json.encode(self._errands).decode()})
