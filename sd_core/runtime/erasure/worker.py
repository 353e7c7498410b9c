"""Works through the stored erasures, beside the games or all at once."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from time import monotonic

from sd_core.ports import Adapter
from sd_core.runtime.erasure import jobs
from sd_core.runtime.erasure.own_rules import erase_rules
from sd_core.runtime.erasure.player import Runner, erase_player
from sd_core.runtime.store import Store
from sd_core.runtime.store.compaction import compact, empty_log
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.erasures import (
    EraseChats,
    EraseHistory,
    ErasePlayer,
    EraseRules,
    EraseTraces,
    EraseVeterans,
    Job,
)
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.logs import log_fault

QUICK_TO_COMPACT = 8 * 2**20
"""Bytes. The games would wait for a larger file, so that is compacted when nobody plays."""
QUIET = 1800
"""Seconds with no input, after which nobody is taken to be playing."""
_UNCOMPACTED = "uncompacted"
"""The key, under no platform, that is set from an erasure until the next compaction."""
_TURN, _POLL, _RETRY = 0.05, 0.2, 5

log = logging.getLogger(__name__)


class ErasureWorker:
    def __init__(self, store: Store, runner: Runner | None = None) -> None:
        """With no runner, the jobs that forget a person are left for the bot."""
        self._store, self._runner = store, runner
        self._failed: set[int] = set()
        """These are tried again at the next start."""
        self._woken = asyncio.Event()
        self._last_input = monotonic()

    def finish(self) -> None:
        """For a process that nobody else waits for."""
        while ready := self._ready():
            for _ in self._do(*ready):
                pass
        self.compact()

    def compact(self) -> bool:
        """Rewrites the file if something was erased from it. False if that is still to do."""
        store = self._store
        if not store.recall("", _UNCOMPACTED):
            return True
        try:
            if is_done := compact(store.sql.path):
                with store.transaction(durable=False):
                    store.remember("", {_UNCOMPACTED: None})
        except sqlite3.OperationalError as error:
            log.warning("What was erased is zeroed, but the file cannot be compacted: %s", error)
            return False
        return is_done

    def wake(self) -> None:
        """Called after each commit."""
        self._last_input = monotonic()
        if self._store.erasures.added:
            self._store.erasures.added = False
            self._woken.set()

    async def run(self, adapters: Mapping[str, Adapter], settled: Callable[[], None]) -> None:
        """Until cancelled. It sleeps while there is nothing to erase."""
        while True:
            self._woken.clear()
            try:
                await self._take_turns(adapters, settled)
                pause = self._clean_the_file()
            except sqlite3.OperationalError as error:
                log.warning("An erasure must wait for the disk: %s", error)
                pause = _RETRY
            pending = self._store.erasures.pending()
            awaits_a_reply = any(isinstance(job, EraseChats) for _, job in pending)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL if awaits_a_reply else pause):
                    await self._woken.wait()

    async def _take_turns(
        self, adapters: Mapping[str, Adapter], settled: Callable[[], None]
    ) -> None:
        start = monotonic()
        while ready := self._ready():
            if isinstance(job := ready[1], EraseChats):
                await self._tell_adapters(adapters, job)
            for _ in self._do(*ready):
                if monotonic() - start > _TURN:
                    settled()
                    await asyncio.sleep(_TURN)
                    start = monotonic()
            settled()

    async def _tell_adapters(self, adapters: Mapping[str, Adapter], job: EraseChats) -> None:
        for account in job.accounts:
            adapter = adapters.get(platform_of(account))
            if adapter and not self._store.people.known(account):
                try:
                    await adapter.forget(account)
                except Exception as error:
                    log_fault("An adapter failed to forget a person", error)

    def _clean_the_file(self) -> float | None:
        """Returns the seconds until it must be tried again, if it must."""
        if not self._store.recall("", _UNCOMPACTED):
            return None
        path, until_quiet = self._store.sql.path, self._last_input + QUIET - monotonic()
        if not empty_log(path):
            return _RETRY
        if path.stat().st_size >= QUICK_TO_COMPACT and until_quiet > 0:
            return until_quiet
        return None if self.compact() else _RETRY

    def _ready(self) -> tuple[int, Job] | None:
        pending = self._store.erasures.pending()
        return next(
            ((n, j) for n, j in pending if n not in self._failed and self._may_run(j)), None
        )

    def _may_run(self, job: Job) -> bool:
        store = self._store
        if isinstance(job, ErasePlayer | EraseRules | EraseChats) and not self._runner:
            return False
        if not isinstance(job, EraseChats):
            return not isinstance(job, EraseHistory) or job.not_before < store.clock.now()
        is_waiting = any(
            store.outbox.count(a) and not store.rooms.is_closed(a) for a in job.accounts
        )
        return not is_waiting or job.at_latest < store.clock.now()

    def _do(self, number: int, job: Job) -> Iterator[None]:
        store = self._store
        try:
            match job:
                case ErasePlayer() if self._runner:
                    yield from erase_player(store, self._runner, job)
                case EraseRules() if self._runner:
                    yield from erase_rules(store, self._runner.registry, job)
                case EraseHistory():
                    yield from jobs.erase_history(store, job.campaign, number)
                case EraseVeterans():
                    yield from jobs.erase_veterans(store, job)
                case EraseTraces():
                    yield from jobs.erase_traces(store, job)
                case EraseChats():
                    yield from jobs.erase_chats(store, job)
        except Exception as error:
            if is_store_fault(error):
                raise
            self._failed.add(number)
            log_fault("An erasure failed, and is tried again at the next start", error)
            return
        with store.transaction(durable=False):
            store.erasures.remove(number)
            store.remember("", {_UNCOMPACTED: "yes"})
