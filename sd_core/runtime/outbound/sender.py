"""Sends one platform's items. Each address has its own task, so a slow room delays no other."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf

from sd_core.ports import (
    Adapter,
    Board,
    Parcel,
    RateLimited,
    RetryLater,
    TooLarge,
    Undeliverable,
    Unreachable,
)
from sd_core.ports.backoff import Backoff
from sd_core.runtime.outbound.batching import Action, Delivery
from sd_core.runtime.outbound.documents import is_a_message, message_in
from sd_core.runtime.outbound.files import Fetching, Files, Revealing, Spooled
from sd_core.runtime.outbound.results import Results
from sd_core.runtime.outbound.scheduler import Scheduler, Urgency
from sd_core.runtime.store.outbox import Waiting
from sd_core.runtime.store.outbox_items import has_file
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.retry import until_written

QUIET = 1.0
"""Boards and other low-priority work wait until a room has been quiet for this many seconds."""
AFTER_ANSWERS = 0.25
"""Seconds that news waits, so that the answers of its step are on their way first."""
HELD_UP = 60.0
"""Seconds of failures after which the ZM is told that a secret has not arrived."""
_MEMORY_POLL = 0.05
_WHY = {TooLarge: "too_large", Revealing: "revealing"}

log = logging.getLogger(__name__)


@dataclass
class _Worker:
    """The state of the task that serves one address."""

    dirty: asyncio.Event = field(default_factory=asyncio.Event)
    backoff: Backoff = field(default_factory=Backoff)
    failing_since: float = 0
    news_at: float = 0
    quiet_at: float = 0
    board_is_stale: bool = False
    board_at: float = 0
    """The board is not changed before this time, unless the change is urgent."""
    fetching: tuple[str, Fetching] | None = None
    """An item's stamp, and its file."""


class OutboxSender:
    """Takes items from the outbox and hands them to one adapter."""

    def __init__(
        self,
        adapter: Adapter,
        results: Results,
        tasks: asyncio.TaskGroup,
        *,
        online: asyncio.Event,
        files: Files,
        board: Callable[[str], Board | None],
        settled: Callable[[], None],
        answered: Callable[[str], None],
    ) -> None:
        """`settled` is called when a failed delivery has changed other queues or deadlines."""
        self._adapter, self._results, self._tasks = adapter, results, tasks
        self._files, self._board, self._settled = files, board, settled
        self._workers: dict[str, _Worker] = {}
        self._online, self._answered = online, answered
        self._scheduler = Scheduler(adapter, lambda address: self._workers[address].dirty.set())

    def wake(self, address: str, *, board: bool = False, urgent: bool = False) -> None:
        if address not in self._workers:
            self._workers[address] = _Worker()
            self._tasks.create_task(self._serve(address, self._workers[address]))
        self._workers[address].board_is_stale |= board
        if urgent:
            self._workers[address].board_at = 0
        self._workers[address].dirty.set()

    async def _serve(self, address: str, work: _Worker) -> None:
        try:
            now = asyncio.get_running_loop().time()
            work.news_at, work.quiet_at = now + AFTER_ANSWERS, now + QUIET
            more = True
            while more:
                more = await self._next(address, work)
        except Exception as error:
            log_fault(f"The queue for {address} failed", error)
        finally:
            self._scheduler.leave(address)
            del self._workers[address]

    async def _next(self, address: str, work: _Worker) -> bool:
        """Does one thing, or waits until it may. False when there is nothing left."""
        await self._online.wait()
        work.dirty.clear()
        waiting = self._results.first(address)
        if not waiting and (pause := work.board_at - asyncio.get_running_loop().time()) > 0:
            # The task stays until then, or it would forget when the board was last changed.
            self._scheduler.leave(address)
            await _woken(work, within=pause)
            return True
        if not waiting and not work.board_is_stale:
            return False
        needs_file = waiting and has_file(waiting.item) and not waiting.part
        file = await self._file_for(address, waiting, work) if waiting and needs_file else None
        if needs_file and not file:
            return True
        if delay := self._delay(address, waiting, work):
            await _woken(work, within=delay)
            return True
        with self._scheduler.sending(address):
            if waiting:
                await self._send(address, waiting, file, work)
            else:
                await self._show_board(address, work)
        return True

    async def _send(
        self, address: str, waiting: Waiting, spooled: Spooled | None, work: _Worker
    ) -> None:
        rank, limits = waiting.item.rank, self._adapter.limits
        with self._files.in_memory(spooled) as file:
            must_wait = await self._attempt(
                await until_written(partial(self._results.seal, address, rank, limits, file)), work
            )
        del file
        if must_wait:
            await work.backoff.wait()

    def _delay(self, address: str, waiting: Waiting | None, work: _Worker) -> float:
        """An address joins the scheduler's queue only once its own rate limit allows a message."""
        urgency = self._results.urgency(address, waiting)
        delay = self._adapter.delay(address, spare=urgency is Urgency.SPARE)
        earliest = {Urgency.NEWS: work.news_at, Urgency.SPARE: work.quiet_at}.get(urgency, 0)
        delay = max(delay, earliest - asyncio.get_running_loop().time())
        if delay > 0:
            self._scheduler.leave(address)
            return delay
        return self._scheduler.delay(address, urgency, waiting.id if waiting else 0)

    async def _file_for(self, address: str, waiting: Waiting, work: _Worker) -> Spooled | None:
        """None if it is not ready. It is fetched in another task, so replies go on meanwhile."""
        item = waiting.item
        if not work.fetching or work.fetching[0] != item.stamp:
            work.fetching = item.stamp, self._files.fetch(item)
            work.fetching[1].add_done_callback(lambda _: work.dirty.set())
        file = task.result() if (task := work.fetching[1]).done() else None
        if isinstance(file, Undeliverable):
            why = _WHY.get(type(file), "not_fetched")
            await until_written(lambda: self._results.without_file(address, waiting, why))
        elif file and is_a_message(item):
            text = message_in(file.read())
            await until_written(lambda: self._results.tell_instead(waiting, text))
        elif file and self._files.has_room_for(file):
            return file
        else:
            self._scheduler.leave(address)
            await _woken(work, within=_MEMORY_POLL if file else inf)
        return None

    async def _attempt(self, delivery: Delivery, work: _Worker) -> bool:
        """True if the address must wait before it tries again."""
        results, address = self._results, delivery.parcel.to
        try:
            ref = await self._call_adapter(delivery)
        except RateLimited:
            await until_written(lambda: results.unseal(delivery))
        except RetryLater as error:
            await self._note_failure(delivery.parcel, error, work)
            return True
        except Unreachable as error:
            log.info("Cannot reach %s, so its messages wait: %s", address, error)
            await until_written(partial(results.unreachable, delivery, error))
            self._settled()
        except Exception as error:
            if not isinstance(cause := error, Undeliverable):
                log_fault("An adapter failed to send", error)
            await until_written(lambda: results.undeliverable(delivery, cause))
            self._settled()
        else:
            self._answered(address)
            await until_written(lambda: results.delivered(delivery, ref))
            work.backoff = Backoff()
            if delivery.parcel.file:
                work.fetching = None
            if delivery.action not in (Action.KEEP_BUTTONS, Action.MARK, Action.REACT):
                work.quiet_at = asyncio.get_running_loop().time() + QUIET
        return False

    async def _note_failure(self, parcel: Parcel, error: RetryLater, work: _Worker) -> None:
        now = asyncio.get_running_loop().time()
        if work.backoff.is_fresh:
            log.info("Cannot send to %s just now, and will keep trying: %s", parcel.to, error)
            work.failing_since = now
        if parcel.private and now - work.failing_since >= HELD_UP:
            await until_written(partial(self._results.held_up, parcel.to))
            self._settled()

    async def _call_adapter(self, delivery: Delivery) -> str:
        parcel, ref = delivery.parcel, delivery.ref
        match delivery.action:
            case Action.SEND:
                return await self._adapter.send(parcel)
            case Action.EDIT:
                await self._adapter.edit(ref, parcel)
            case Action.DELETE:
                await self._adapter.delete(parcel.to, ref)
            case Action.KEEP_BUTTONS:
                await self._adapter.keep_buttons(parcel.to, ref, parcel.buttons)
            case Action.MARK:
                await self._adapter.mark(parcel.to, ref)
            case Action.REACT:
                await self._adapter.show_reactions(parcel.to, ref, delivery.emojis)
        return ref

    async def _show_board(self, address: str, work: _Worker) -> None:
        work.board_is_stale = False
        try:
            if board := self._board(address):
                await self._adapter.show_board(address, board)
                work.board_at = asyncio.get_running_loop().time() + self._adapter.limits.board_every
        except (RateLimited, RetryLater):
            work.board_is_stale = True
            work.quiet_at = asyncio.get_running_loop().time() + work.backoff.next()
        except (Unreachable, Undeliverable) as error:
            log.debug("No board in %s: %s", address, error)
        except Exception as error:
            log_fault(f"The board in {address} failed", error)


async def _woken(work: _Worker, *, within: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(within if within < inf else None):
            await work.dirty.wait()
