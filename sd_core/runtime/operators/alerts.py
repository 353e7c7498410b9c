"""Tells the operators of each trouble once, and again when it is over."""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime
from math import inf

import msgspec

from sd_core.api import Words, joined, phrase
from sd_core.ports import Adapter, Parcel
from sd_core.runtime.inbound.pipeline import Referee
from sd_core.runtime.monitoring.health import Health, Trouble
from sd_core.runtime.monitoring.status import State
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.runtime.store.rooms import platform_of

BRIEF_OUTAGE = 3.0
"""Seconds. A shorter outage is not told."""
CALM = 6.0
"""Seconds that a trouble must stay away to be over. Writes to a full disk are tried more often."""
_LONGEST_CALM = 3600
_RETRY = 5
_OF_A_PLATFORM = ("outage", "login")
_TOLD = "alerts"
"""The key under which the announced troubles are stored, so that a restart repeats no alert."""


class Alerts:
    """It sleeps unless a trouble has just begun or ended, or an alert could not be stored."""

    def __init__(
        self,
        referee: Referee,
        health: Health,
        adapters: Mapping[str, Adapter],
        settled: Callable[[], None],
    ) -> None:
        self._referee, self._store, self._health = referee, referee.store, health
        self._adapters, self._settled = adapters, settled
        self._told = self._stored = self._recall()
        self._due: dict[Trouble, float] = {}
        self._times_over = Counter[Trouble]()
        self._unsent: list[tuple[str, QueuedReply]] = []
        self._changed = asyncio.Event()
        health.on_change = self._note_changes

    @property
    def operators(self) -> set[str]:
        """Those whose platform is configured."""
        listed = self._referee.runner.options.operators
        return {each for each in listed if self._health.state_of(platform_of(each))}

    def tell(self, words: Words, operators: Set[str]) -> None:
        """An alert that must wait for its platform starts with its time, since it arrives late."""
        now = datetime.fromtimestamp(self._store.clock.now(), UTC)
        dated = joined([f"{now:%Y-%m-%d %H:%M} UTC", words])
        for operator in sorted(operators):
            is_late = self._health.state_of(platform_of(operator)) in (State.DOWN, State.REFUSED)
            renderer = Renderer(self._store, self._referee.registry, operator)
            text = renderer.text(dated if is_late else words)
            self._unsent.append((operator, QueuedReply(text=text, private=True)))
        self._changed.set()

    async def run(self) -> None:
        """Until cancelled."""
        loop = asyncio.get_running_loop()
        while True:
            self._announce_due()
            self._changed.clear()
            wake = min(self._due.values(), default=inf)
            if not self._store_alerts():
                await self._send_directly()
                wake = min(wake, loop.time() + _RETRY)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(wake if wake < inf else None):
                    await self._changed.wait()

    async def finish(self, seconds: float) -> None:
        """Gives the alerts some time to leave, when the bot is about to stop."""
        self._announce_due()
        self._store_alerts()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while any(map(self._waits_for, self.operators)):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)

    def _waits_for(self, operator: str) -> bool:
        is_refused = self._health.state_of(platform_of(operator)) is State.REFUSED
        store = self._store
        return bool(store.outbox.count(operator)) and not (
            is_refused or store.rooms.is_closed(operator)
        )

    def _note_changes(self) -> None:
        now, troubles = asyncio.get_running_loop().time(), self._health.troubles
        over = {each for each in self._told - troubles if self._is_known_to_be_over(each)}
        waits = {each: BRIEF_OUTAGE * (each.kind == "outage") for each in troubles - self._told}
        waits |= {each: self._calm_for(each) for each in over}
        due = {each: self._due.get(each, now + wait) for each, wait in waits.items()}
        # What is told at once stays due, even if it is over before this task's next turn.
        due |= {each: at for each, at in self._due.items() if at <= now}
        if due != self._due:
            self._due = due
            self._changed.set()

    def _is_known_to_be_over(self, trouble: Trouble) -> bool:
        is_about_platform = trouble.kind in _OF_A_PLATFORM
        return not is_about_platform or self._health.state_of(trouble.subject) is State.CONNECTED

    def _calm_for(self, trouble: Trouble) -> float:
        """A rule may fail only now and then. Each time, it takes longer to count as mended."""
        relapses = min(self._times_over[trouble], 3) if trouble.kind == "rule" else 0
        return min(CALM * 10.0**relapses, _LONGEST_CALM)

    def _announce_due(self) -> None:
        now = asyncio.get_running_loop().time()
        for trouble in [each for each, due in self._due.items() if due <= now]:
            self._announce(trouble)

    def _announce(self, trouble: Trouble) -> None:
        is_over = trouble in self._told
        self._told ^= {trouble}
        self._times_over[trouble] += is_over
        del self._due[trouble]
        key = f"alert.{trouble.kind}_over" if is_over else f"alert.{trouble.kind}"
        words: Words = phrase(key, subject=self._name_of(trouble))
        if trouble.kind in _OF_A_PLATFORM and not is_over:
            cause = self._health.cause_of(trouble.subject).rstrip(".")
            words = joined([words, phrase("alert.cause", cause=cause) if cause else ""], " ")
        self.tell(words, self.operators)
        self._note_changes()

    def _name_of(self, trouble: Trouble) -> str:
        return trouble.subject if trouble.kind == "rule" else trouble.subject.capitalize()

    def _store_alerts(self) -> bool:
        """False if the disk refuses."""
        store = self._store
        if not self._unsent and self._told == self._stored:
            return True
        # A small write could succeed on a disk that is nearly full, but its sending might not.
        if Trouble("disk") in self._health.troubles:
            return False
        try:
            with store.transaction():
                store.remember("", {_TOLD: msgspec.json.encode(sorted(self._told)).decode()})
                for operator, item in self._unsent:
                    store.rooms.open(operator)
                    store.outbox.add(operator, item)
        except sqlite3.OperationalError:
            return False
        self._unsent, self._stored = [], self._told
        self._settled()
        return True

    async def _send_directly(self) -> None:
        """The outbox is on the disk, so it cannot carry the news that the disk is full."""
        for operator, item in list(self._unsent):
            if self._health.state_of(platform := platform_of(operator)) is State.CONNECTED:
                parcel = Parcel(id=item.stamp, to=operator, private=True, text=item.text)
                with suppress(Exception):
                    async with asyncio.timeout(_RETRY):
                        await self._adapters[platform].send(parcel)
                    self._unsent.remove((operator, item))

    def _recall(self) -> frozenset[Trouble]:
        with suppress(msgspec.DecodeError, TypeError):
            stored = self._store.recall("", _TOLD) or "[]"
            return msgspec.json.decode(stored, type=frozenset[Trouble])
        return frozenset()
