"""Fetches what happened since a sync token: no gap, and nothing from outside the bot's stay."""

import logging
import math
from typing import Any

from msgspec import convert

from sd_matrix.client.events import Batch, Event, Events, Page
from sd_matrix.client.http import Client, Refused, until_answered

log = logging.getLogger(__name__)

LONG_POLL = 30.0
# Servers hand over this many to-device messages at a time.
TO_DEVICE_PAGE = 100
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {"ephemeral": _NOTHING, "account_data": _NOTHING, "timeline": {"limit": 20}},
}


class Sync:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._filter = ""

    async def batch(self, since: str | None, *, wait: float = 0, full_state: bool = False) -> Batch:
        if not self._filter:
            stored = await self._call("POST", "user", self._client.user, "filter", body=_FILTER)
            self._filter = stored["filter_id"]
        answer = await self._call(
            "GET",
            "sync",
            since=since,
            filter=self._filter,
            timeout=math.ceil(min(wait, LONG_POLL) * 1000),
            full_state="true" if full_state else None,
        )
        return convert(answer, Batch)

    async def events(
        self, room_id: str, timeline: Events, since: str, *, left: bool
    ) -> list[Event]:
        """A room's events since the token, from the bot's latest arrival to its departure."""
        bot, events = self._client.user, timeline.events
        earlier = timeline.prev_batch if timeline.limited else None
        while earlier and not any(event.joins(bot) for event in events):
            page = await self._page(room_id, earlier, since)
            events = page.chunk[::-1] + events
            earlier = page.end if page.end != earlier else None
        start = max((at for at, event in enumerate(events) if event.joins(bot)), default=0)
        for end in range(start, len(events)):
            if events[end].removes(bot):
                return events[start : end + 1]
        # A room that is left without a departure was only ever an invitation.
        return [] if left else events[start:]

    async def _page(self, room_id: str, start: str, stop: str) -> Page:
        query = {"dir": "b", "from": start, "to": stop, "limit": 200}
        try:
            return convert(await self._call("GET", "rooms", room_id, "messages", **query), Page)
        except Refused as refusal:
            log.warning("Part of what was said in %s cannot be read (%s).", room_id, refusal)
            return Page([])

    async def _call(self, method: str, *path: str, **arguments: Any) -> Any:
        return await until_answered(lambda: self._client.call(method, *path, **arguments))
