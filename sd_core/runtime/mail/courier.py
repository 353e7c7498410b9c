"""Drains one platform's queues, each at its own pace, so that a slow room delays no other."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from sd_core.backoff import Backoff
from sd_core.ports import (
    Adapter,
    Board,
    File,
    RateLimited,
    RetryLater,
    TooLarge,
    Undeliverable,
    Unreachable,
)
from sd_core.runtime.logs import log_fault
from sd_core.runtime.mail.office import PostOffice
from sd_core.runtime.mail.packing import Action, Delivery
from sd_core.runtime.mail.turnstile import Turnstile, Urgency
from sd_core.runtime.patience import until_written
from sd_core.runtime.store.outbox import Letter, Waiting

QUIET = 1.0
"""Seconds without a message before anything that nobody awaits is done in a room."""
AFTER_ANSWERS = 0.25
"""Seconds that news waits, so that the answers of its step are on their way first."""

log = logging.getLogger(__name__)


@dataclass
class _Round:
    """The work in hand for one address."""

    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    backoff: Backoff = field(default_factory=Backoff)
    news_at: float = 0
    quiet_at: float = 0
    board_is_stale: bool = False
    fetching: tuple[str, asyncio.Task[File]] | None = None
    """A letter's stamp, and its file."""


class Courier:
    def __init__(
        self,
        adapter: Adapter,
        office: PostOffice,
        tasks: asyncio.TaskGroup,
        *,
        online: asyncio.Event,
        fetch: Callable[[Letter], Awaitable[File]],
        board: Callable[[str], Board | None],
        settled: Callable[[], None],
        sending: Callable[[str], None],
    ) -> None:
        """`settled` is called when a failed delivery has changed other queues or deadlines."""
        self._adapter, self._office, self._tasks = adapter, office, tasks
        self._fetch, self._board, self._settled = fetch, board, settled
        self._rounds: dict[str, _Round] = {}
        self._online, self._sending = online, sending
        self._turnstile = Turnstile(adapter, lambda address: self._rounds[address].stirred.set())

    def stir(self, address: str, *, board: bool = False) -> None:
        if address not in self._rounds:
            self._rounds[address] = _Round()
            self._tasks.create_task(self._serve(address, self._rounds[address]))
        self._rounds[address].board_is_stale |= board
        self._rounds[address].stirred.set()

    async def _serve(self, address: str, work: _Round) -> None:
        try:
            now = asyncio.get_running_loop().time()
            work.news_at, work.quiet_at = now + AFTER_ANSWERS, now + QUIET
            more = True
            while more:
                more = await self._next(address, work)
        except Exception as error:
            log_fault(f"The queue for {address} failed", error)
        finally:
            self._turnstile.leave(address)
            del self._rounds[address]
            if work.fetching:
                work.fetching[1].cancel()

    async def _next(self, address: str, work: _Round) -> bool:
        """Does one thing, or waits until it may. False when there is nothing left."""
        await self._online.wait()
        work.stirred.clear()
        waiting = self._office.first(address)
        if not waiting and not work.board_is_stale:
            return False
        needs_file = waiting and waiting.letter.has_file and not waiting.part
        file = await self._file_for(address, waiting, work) if waiting and needs_file else None
        if needs_file and not file:
            return True
        if delay := self._delay(address, waiting, work):
            await _stirred(work, within=delay)
            return True
        with self._turnstile.passing(address):
            if waiting:
                rank, limits = waiting.letter.rank, self._adapter.limits
                delivery = await until_written(
                    lambda: self._office.seal(address, rank, limits, file)
                )
                await self._attempt(delivery, work)
            else:
                await self._show_board(address, work)
        return True

    def _delay(self, address: str, waiting: Waiting | None, work: _Round) -> float:
        """An address lines up for the shared limit only once its own would let it go."""
        urgency = self._office.urgency(address, waiting)
        delay = self._adapter.delay(address, spare=urgency is Urgency.SPARE)
        earliest = {Urgency.NEWS: work.news_at, Urgency.SPARE: work.quiet_at}.get(urgency, 0)
        delay = max(delay, earliest - asyncio.get_running_loop().time())
        if delay > 0:
            self._turnstile.leave(address)
            return delay
        return self._turnstile.delay(address, urgency, waiting.id if waiting else 0)

    async def _file_for(self, address: str, waiting: Waiting, work: _Round) -> File | None:
        """The file is fetched on the side, so that replies can overtake it."""
        letter = waiting.letter
        if not work.fetching or work.fetching[0] != letter.stamp:
            if work.fetching:
                work.fetching[1].cancel()
            work.fetching = letter.stamp, asyncio.ensure_future(self._fetch(letter))
            work.fetching[1].add_done_callback(lambda _: work.stirred.set())
        if not (task := work.fetching[1]).done():
            self._turnstile.leave(address)
            await work.stirred.wait()
            return None
        if not (error := task.exception()):
            return task.result()
        if not isinstance(error, Undeliverable):
            log_fault("A file could not be fetched", error)
        why = "too_large" if isinstance(error, TooLarge) else "not_fetched"
        await until_written(lambda: self._office.without_file(waiting, why))
        return None

    async def _attempt(self, delivery: Delivery, work: _Round) -> None:
        office = self._office
        self._sending(delivery.parcel.to)
        try:
            ref = await self._hand_over(delivery)
        except RateLimited:
            await until_written(lambda: office.unseal(delivery))
        except RetryLater as error:
            if work.backoff.is_fresh:
                log.info(
                    "Cannot send to %s just now, and will keep trying: %s",
                    delivery.parcel.to,
                    error,
                )
            await work.backoff.wait()
        except Unreachable:
            await until_written(lambda: office.unreachable(delivery))
            self._settled()
        except Exception as error:
            if not isinstance(cause := error, Undeliverable):
                log_fault("An adapter failed to send", error)
            await until_written(lambda: office.undeliverable(delivery, cause))
        else:
            await until_written(lambda: office.delivered(delivery, ref))
            work.backoff = Backoff()
            if delivery.parcel.file:
                work.fetching = None
            if delivery.action is not Action.KEEP_BUTTONS:
                work.quiet_at = asyncio.get_running_loop().time() + QUIET

    async def _hand_over(self, delivery: Delivery) -> str:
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
        return ref

    async def _show_board(self, address: str, work: _Round) -> None:
        work.board_is_stale = False
        try:
            if board := self._board(address):
                await self._adapter.show_board(address, board)
        except (RateLimited, RetryLater):
            work.board_is_stale = True
            work.quiet_at = asyncio.get_running_loop().time() + work.backoff.next()
        except (Unreachable, Undeliverable) as error:
            log.debug("No board in %s: %s", address, error)


async def _stirred(work: _Round, *, within: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(within if within < inf else None):
            await work.stirred.wait()
