"""Joining and leaving rooms.

An invitation is delivered once, so it is stored until it is answered. Each answer is sent by a task
of its own, since joining a room on another server can take minutes.

Another server sends an invitation before it has stored it, and refuses an answer that comes too
early. So a refused join is tried again. A decline cannot be tried again, so it waits first.
"""

import asyncio
import logging
from dataclasses import dataclass

import msgspec

from sd_core.ports import Backoff, Desk, plain
from sd_matrix import ids
from sd_matrix.background import Background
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


@dataclass
class Invites:
    """Accepts or declines invitations, and joins and leaves rooms."""

    client: Client
    settings: Settings
    desk: Desk
    rooms: Rooms
    chats: DirectChats
    rate_limit: RateLimit
    background: Background

    def resume(self) -> None:
        for room_id, job in self._jobs().items():
            self.background.start(room_id, self._run(room_id, job))

    async def invited(self, room_id: str, invited: Invited) -> None:
        events = (parse_as(event, _Stripped) for event in invited.invite_state.events)
        ours = [e for e in events if (e.type, e.state_key) == ("m.room.member", self.client.user)]
        if not ours:
            return
        inviter, direct = ours[-1].sender, ours[-1].content.get("is_direct") is True
        replaced = next((room for room in self.rooms.values() if room.successor == room_id), None)
        if replaced and self.chats.partner(replaced):
            direct = True
        welcome = (
            self.settings.welcomes(inviter)
            or (direct and self.desk.plays(ids.to_core(inviter)))
            or replaced is not None
        )
        if welcome:
            await self.chats.mark(room_id, inviter if direct else None)
            await self._plan(room_id, Job(join=True))
        else:
            log.info("Declined an invitation from %s, who is not in invites_from.", inviter)
            reason = plain(self.desk.words_for(ids.to_core(inviter), "matrix.declined"))
            is_local = server_of(inviter) == server_of(self.client.user)
            wait = 0 if is_local else _SECONDS_BEFORE_DECLINE
            await self._plan(room_id, Job(join=False, reason=reason), wait)

    async def join(self, room_id: str, via: str) -> None:
        if room_id not in self._jobs():
            await self._plan(room_id, Job(join=True, via=via))

    async def leave(self, room_id: str) -> None:
        await self._plan(room_id, Job(join=False))

    async def _plan(self, room_id: str, job: Job, wait: float = 0) -> None:
        await self._store(self._jobs() | {room_id: job})
        self.background.start(room_id, self._run(room_id, job, wait))

    async def _run(self, room_id: str, job: Job, wait: float = 0) -> None:
        backoff = Backoff(longest=30)
        for tries in range(MOST_TRIES):
            await asyncio.sleep(wait)
            try:
                await self._do(room_id, job)
                break
            except Outage as outage:
                wait = pause_after(outage, backoff)
            except Refused as refusal:
                if not job.join or tries >= _RETRIES_OF_REFUSED_JOIN:
                    verb = "join" if job.join else "leave"
                    log.info("Could not %s %s (%s).", verb, room_id, refusal)
                    break
                wait = backoff.next()
        else:
            log.warning("Gave up on the room %s, whose server does not answer.", room_id)
        await self._store({room: job for room, job in self._jobs().items() if room != room_id})

    async def _do(self, room_id: str, job: Job) -> None:
        if job.join:
            await self.client.call("POST", "join", room_id, body={}, via=job.via)
        else:
            body = {"reason": job.reason} if job.reason else {}
            await self.client.call("POST", "rooms", room_id, "leave", body=body)
        self.rate_limit.spend()

    def _jobs(self) -> dict[str, Job]:
        return msgspec.json.decode(self.desk.recall(_KEY) or "{}", type=dict[str, Job])

    async def _store(self, jobs: dict[str, Job]) -> None:
        await self.desk.remember({_KEY: msgspec.json.encode(jobs).decode()})
