"""Works through the stored erasures, beside the games or all at once."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from time import monotonic

from sd_core.ports import Adapter
from sd_core.runtime.erasure import jobs
from sd_core.runtime.erasure.player import Runner, erase_player
from sd_core.runtime.store import Store
from sd_core.runtime.store.compaction import compact, empty_log
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.erasures import (
    Compact,
    EraseChats,
    EraseHistory,
    ErasePlayer,
    EraseTraces,
    EraseVeterans,
    Job,
)
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.logs import log_fault

QUICK_TO_COMPACT = 8 * 2**20
"""Bytes. A larger file is compacted only when the games are quiet, and gives way to them."""
QUIET = 60.0
_BETWEEN_LARGE_COMPACTIONS = 86_400
_TURN, _POLL, _RETRY = 0.05, 0.2, 5

log = logging.getLogger(__name__)


class ErasureWorker:
    def __init__(self, store: Store, runner: Runner | None = None) -> None:
        """With no runner, the jobs that forget a person are left for the bot."""
        self._store, self._runner = store, runner
        self._failed: set[int] = set()
        """These are tried again at the next start."""
        self._woken, self._rests_until = asyncio.Event(), 0.0

    def finish(self) -> None:
        """For a process that nobody else waits for."""
        while ready := self._ready():
            for _ in self._do(*ready):
                pass
        if self._is_left(Compact):
            self._compacted(compact(self._store.sql.path))

    def wake(self) -> None:
        if self._store.erasures.added:
            self._store.erasures.added = False
            self._woken.set()

    async def run(self, adapters: Mapping[str, Adapter], settled: Callable[[], None]) -> None:
        """Until cancelled. It sleeps while there is nothing to erase."""
        while True:
            self._woken.clear()
            try:
                await self._take_turns(adapters, settled)
                pause = await self._clean_the_file()
            except sqlite3.OperationalError as error:
                log.warning("An erasure must wait for the disk: %s", error)
                pause = _RETRY
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL if self._is_left(EraseChats) else pause):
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
            if (adapter := adapters.get(platform_of(account))) and not self._store.people.known(
                account
            ):
                try:
                    await adapter.forget(account)
                except Exception as error:
                    log_fault("An adapter failed to forget a person", error)

    async def _clean_the_file(self) -> float | None:
        """Returns the seconds until it must be tried again."""
        sql = self._store.sql
        if not self._is_left(Compact):
            return None
        is_log_empty = empty_log(sql.path)
        if sql.path.stat().st_size < QUICK_TO_COMPACT:
            return None if self._compacted(compact(sql.path)) else _RETRY
        if is_log_empty and (rest := self._rests_until - monotonic()) > 0:
            return rest
        if sql.wanted.is_set() or not is_log_empty:
            sql.wanted.clear()
            return QUIET
        try:
            is_done = await asyncio.to_thread(compact, sql.path, sql.wanted.is_set)
        except sqlite3.OperationalError as error:
            log.warning("What was erased is zeroed, but the file cannot be compacted: %s", error)
            return None
        except asyncio.CancelledError:
            sql.wanted.set()
            raise
        if is_done:
            self._rests_until = monotonic() + _BETWEEN_LARGE_COMPACTIONS
        return None if self._compacted(is_done and not sql.wanted.is_set()) else QUIET

    def _compacted(self, is_done: bool) -> bool:
        if is_done:
            with self._store.transaction(durable=False):
                self._store.erasures.compacted()
        return is_done

    def _is_left(self, kind: type[Job]) -> bool:
        return any(isinstance(job, kind) for _, job in self._store.erasures.pending())

    def _ready(self) -> tuple[int, Job] | None:
        pending = self._store.erasures.pending()
        return next(
            ((n, j) for n, j in pending if n not in self._failed and self._may_run(j)), None
        )

    def _may_run(self, job: Job) -> bool:
        store = self._store
        if isinstance(job, ErasePlayer | EraseChats) and not self._runner:
            return False
        if not isinstance(job, EraseChats):
            return not isinstance(job, Compact)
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
                case EraseHistory():
                    yield from jobs.erase_history(store, job)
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
            store.erasures.finish(number)
