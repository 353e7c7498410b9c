"""Fetches what happened since a sync token."""

import json
import logging
import math
from functools import partial
from itertools import dropwhile, islice, takewhile
from typing import Any

from msgspec import convert

from sd_matrix.client.errors import Refused
from sd_matrix.client.events import Batch, Event, Events, Page
from sd_matrix.client.health import GRACE, LONG_POLL, Health
from sd_matrix.client.http import Client

log = logging.getLogger(__name__)

# Servers hand over this many to-device messages at a time.
TO_DEVICE_PAGE = 100
# Seconds for the state of every room.
_FIRST_SYNC = 60
# How far back it looks for the last event that it handled, once it has no token.
_MOST_SEARCHED = 5000
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {"ephemeral": _NOTHING, "account_data": _NOTHING, "timeline": {"limit": 20}},
}


class TokenRejected(Refused):
    """The homeserver does not know the sync token, as after a move to other server software."""


class Sync:
    """Gets events from the homeserver, and fills any gap in them."""

    def __init__(self, client: Client, health: Health) -> None:
        self._client = client
        self._health = health

    async def batch(self, since: str | None, *, wait: float = 0, full_state: bool = False) -> Batch:
        wait = 0 if self._health.is_down else min(wait, LONG_POLL)

        async def request() -> Any:
            # In an outage it does not wait for events, so that the outage's end shows at once.
            timeout = 0 if self._health.is_down else math.ceil(wait * 1000)
            query = {"since": since, "filter": json.dumps(_FILTER), "timeout": timeout}
            everything = {"full_state": "true"} if full_state else {}
            return await self._client.call("GET", "sync", body=None, **query, **everything)

        seconds = _FIRST_SYNC if full_state else wait + GRACE
        try:
            answer = await self._health.until_answered(self._client, request, seconds=seconds)
        except Refused as refusal:
            if since and refusal.status not in (401, 403):
                raise TokenRejected(refusal.status, refusal.code, "for the sync token") from None
            raise
        return convert(answer, Batch)

    async def events(
        self, room_id: str, timeline: Events, since: str | None, handled: str, *, left: bool
    ) -> list[Event]:
        """A room's events after the one last `handled`, from the bot's last join until it left."""
        bot, events = self._client.user, await self._unhandled(room_id, timeline, since, handled)
        start = max((at for at, event in enumerate(events) if event.joins(bot)), default=0)
        for end in range(start, len(events)):
            if events[end].removes(bot):
                return events[start : end + 1]
        # If the room is left and no event says so, the bot was only invited to it.
        return [] if left else events[start:]

    async def while_invited(self, room_id: str, join: Event) -> list[Event]:
        """The messages between the bot's invitation and its join."""
        newest_first = (await self._page(room_id, None, None)).chunk
        earlier = islice(dropwhile(lambda e: e.event_id != join.event_id, newest_first), 1, None)
        invited = takewhile(lambda event: event.state_key != self._client.user, earlier)
        return [event for event in invited if event.state_key is None][::-1]

    async def _unhandled(
        self, room_id: str, timeline: Events, since: str | None, handled: str
    ) -> list[Event]:
        """Not every server stops at the token, so this stops at the event that it has handled."""
        if not (since or handled):
            return []
        if timeline.limited and not handled:
            before = await self._page(room_id, since, None, limit=1)
            handled = before.chunk[0].event_id if before.chunk else ""
        newest_first: list[Event] = []
        page = Page(timeline.events[::-1], timeline.prev_batch if timeline.limited else None)
        while since or len(newest_first) < _MOST_SEARCHED:
            for event in page.chunk:
                if event.event_id == handled:
                    return newest_first[::-1]
                newest_first.append(event)
            if not (start := page.end) or any(e.joins(self._client.user) for e in page.chunk):
                break
            page = await self._page(room_id, start, since)
            page.end = page.end if page.end != start else None
        # With neither that event nor a token, nothing tells what is new from what is old.
        return newest_first[::-1] if since else []

    async def _page(
        self, room_id: str, start: str | None, stop: str | None, limit: int = 200
    ) -> Page:
        query = {"dir": "b", "from": start, "to": stop, "limit": limit}
        try:
            return convert(await self._call("GET", "rooms", room_id, "messages", **query), Page)
        except Refused as refusal:
            log.warning("Part of what was said in %s cannot be read (%s).", room_id, refusal)
            return Page([])

    async def _call(self, method: str, *path: str, **arguments: Any) -> Any:
        request = partial(self._client.call, method, *path, **arguments)
        return await self._health.until_answered(self._client, request)
