"""What follows a restore: each room is told, and what a platform repeats is not played again."""

import json
import logging
import sqlite3
from contextlib import suppress
from math import inf

from sd_core.api import duration, phrase
from sd_core.engine.installed.registry import Registry
from sd_core.ports import Input, Message, Press
from sd_core.runtime.outbound.render import notify
from sd_core.runtime.store import GONE_BACK_TO, RESTORED, ROOMS_IN_PLAY, Store

log = logging.getLogger(__name__)


def tell_of_restore(store: Store, registry: Registry) -> None:
    """Once after each restore. The caller holds the transaction."""
    if not (moment := _time(store, GONE_BACK_TO)):
        return
    when = phrase("time.ago", time=duration(store.clock.now() - moment, at=moment))
    rooms = set(json.loads(store.recall("", ROOMS_IN_PLAY) or "[]"))
    for campaign, *_ in store.campaigns.listing():
        rooms.update(store.rooms.addresses_of(campaign))
    for room in sorted(rooms):
        notify(store, registry, room, phrase("restore.gone_back", when=when))
        store.outbox.refresh_board(room)
    store.remember("", {GONE_BACK_TO: None, ROOMS_IN_PLAY: None})


class Repeats:
    """Detects old messages that a platform delivers again. Their dice must not roll twice.

    They can only be in its first backlog. So a wrong system clock never silences the bot.
    """

    def __init__(self, store: Store, platform: str) -> None:
        self._store, self._passed = store, f"{RESTORED} {platform}"
        restored = _time(store, RESTORED)
        self._until = 0 if restored == _time(store, self._passed) else restored
        self._started, self._skipped = store.clock.now(), 0

    def includes(self, said: Input) -> bool:
        until = min(self._until, self._started)
        is_old = isinstance(said, Message | Press) and (said.sent_at or inf) < until
        self._skipped += is_old
        return is_old

    def end(self) -> None:
        if self._until:
            if self._skipped:
                log.info("Messages from before the restore that were skipped: %d", self._skipped)
            with suppress(sqlite3.OperationalError), self._store.transaction():
                self._store.remember("", {self._passed: str(self._until)})
        self._until = 0


def _time(store: Store, key: str) -> int:
    value = store.recall("", key)
    return int(value) if isinstance(value, str) and value.isdecimal() else 0
