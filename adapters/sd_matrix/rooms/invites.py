"""Joining and leaving rooms.

An invitation is delivered once, so it is stored until it is answered. Answers are sent by a task
of their own, since joining a room on another server can take minutes.

Another server sends an invitation before it has stored it, and refuses an answer that comes too
early. So a refused join is tried again. A decline cannot be tried again, so it waits first.
"""

import asyncio
import logging
import time
from contextlib import suppress

import msgspec

from sd_core.ports import Backoff, Desk, plain
from sd_matrix import ids
from sd_matrix.client.errors import Outage, Refused, pause_after
from sd_matrix.client.events import Invited, Json, parse_as
from sd_matrix.client.http import Client
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.known import Rooms
from sd_matrix.settings import Settings, server_of

log = logging.getLogger(__name__)

MOST_TRIES = 100
_RETRIES_OF_REFUSED_JOIN = 4
_SECONDS_BEFORE_DECLINE = 2
# Release 1 stored the jobs under this name.
_KEY = "errands"


class _Stripped(msgspec.Struct):
    type: str = ""
    state_key: str = ""
    sender: str = ""
    content: Json = {}


class Job(msgspec.Struct):
    """A room to join or to leave."""

    join: bool
    via: str | None = None
    reason: str = ""
    """Why an invitation is declined. The inviter's client shows it."""


class Invites:
    """Accepts or declines invitations, and joins and leaves rooms."""

    def __init__(
        self,
        client: Client,
        settings: Settings,
        desk: Desk,
        rooms: Rooms,
        chats: DirectChats,
        rate_limit: RateLimit,
    ) -> None:
        self._client = client
        self.settings = settings
        self._desk = desk
        self._rooms = rooms
        self._chats = chats
        self._rate_limit = rate_limit
        self._jobs = msgspec.json.decode(desk.recall(_KEY) or "{}", type=dict[str, Job])
        self._not_before: dict[str, float] = {}
        self._changed = asyncio.Event()

    async def invited(self, room_id: str, invited: Invited) -> None:
        events = (parse_as(event, _Stripped) for event in invited.invite_state.events)
        ours = [e for e in events if (e.type, e.state_key) == ("m.room.member", self._client.user)]
        if not ours:
            return
        inviter, direct = ours[-1].sender, ours[-1].content.get("is_direct") is True
        replaced = next((room for room in self._rooms.values() if room.successor == room_id), None)
        if replaced and self._chats.partner(replaced):
            direct = True
        welcome = (
            self.settings.welcomes(inviter)
            or (direct and self._desk.plays(ids.to_core(inviter)))
            or replaced is not None
        )
        if welcome:
            await self._chats.mark(room_id, inviter if direct else None)
            await self._plan(room_id, Job(join=True))
        else:
            log.info("Declined an invitation from %s, who is not in invites_from.", inviter)
            reason = plain(self._desk.words_for(ids.to_core(inviter), "matrix.declined"))
            if server_of(inviter) != server_of(self._client.user):
                self._not_before[room_id] = time.monotonic() + _SECONDS_BEFORE_DECLINE
            await self._plan(room_id, Job(join=False, reason=reason))

    async def join(self, room_id: str, via: str) -> None:
        if room_id not in self._jobs:
            await self._plan(room_id, Job(join=True, via=via))

    async def leave(self, room_id: str) -> None:
        await self._plan(room_id, Job(join=False))

    def is_in(self, room_id: str) -> bool:
        return room_id in self._rooms

    async def run(self) -> None:
        """Runs the jobs until cancelled. One that keeps failing does not delay the others."""
        failures: dict[str, tuple[int, Backoff]] = {}
        while True:
            self._changed.clear()
            pauses = []
            for room_id, job in list(self._jobs.items()):
                if (early := self._not_before.get(room_id, 0) - time.monotonic()) > 0:
                    pauses.append(early)
                    continue
                self._not_before.pop(room_id, None)
                tries, backoff = failures.pop(room_id, (0, Backoff(longest=30)))
                if (pause := await self._attempt(room_id, job, tries, backoff)) is not None:
                    failures[room_id] = tries + 1, backoff
                    pauses.append(pause)
                elif self._jobs[room_id] is job:
                    del self._jobs[room_id]
                    await self._store()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(pauses, default=None)):
                    await self._changed.wait()

    async def _attempt(self, room_id: str, job: Job, tries: int, backoff: Backoff) -> float | None:
        """Returns the seconds until the next attempt, or None if the job has ended."""
        try:
            await self._do(room_id, job)
        except Outage as outage:
            if tries < MOST_TRIES:
                return pause_after(outage, backoff)
            log.warning("Gave up on the room %s (%s).", room_id, outage)
        except Refused as refusal:
            if job.join and tries < _RETRIES_OF_REFUSED_JOIN:
                return backoff.next()
            log.info("Could not %s %s (%s).", "join" if job.join else "leave", room_id, refusal)
        return None

    async def _do(self, room_id: str, job: Job) -> None:
        if job.join:
            await self._client.call("POST", "join", room_id, body={}, via=job.via)
        else:
            body = {"reason": job.reason} if job.reason else {}
            await self._client.call("POST", "rooms", room_id, "leave", body=body)
        self._rate_limit.spend()

    async def _plan(self, room_id: str, job: Job) -> None:
        self._jobs[room_id] = job
        await self._store()
        self._changed.set()

    async def _store(self) -> None:
        await self._desk.remember({_KEY: msgspec.json.encode(self._jobs).decode()})
