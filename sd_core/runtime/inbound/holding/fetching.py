"""Fetches the files that held inputs wait for, outside any step.

Only the input is stored. After a kill it runs again, and asks for its file again.
"""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from sd_core.api import Refusal
from sd_core.ports import Adapter, TooLarge, Undeliverable
from sd_core.runtime.outbound.downloads import keep_trying
from sd_core.runtime.step.attached import Fetched, Order
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.processes import in_process
from sd_core.runtime.system.watchdog import Stopped

PATIENCE = 3.0
"""Seconds that a sender's later messages wait behind their file, to keep their order."""
LONGEST_DOWNLOAD = 60.0
"""Seconds after which a file counts as missing."""
_DOWNLOADS, _READINGS = 8, 2
_LONGEST_READING = 20


@dataclass
class _Errand:
    """What is fetched for one held input."""

    address: str
    sender: str
    fetched: dict[Order, object] = field(default_factory=dict)
    running: bool = False
    overdue: bool = False


class Fetcher:
    """Serves one platform. A person's files are fetched one at a time, so nobody hogs it."""

    def __init__(
        self, adapter: Callable[[], Awaitable[Adapter]], wake: Callable[[], None], folder: Path
    ) -> None:
        """`adapter` waits until it is listening. `wake` says that a held input may run."""
        self._adapter, self._wake, self._folder = adapter, wake, folder
        self._errands: dict[int, _Errand] = {}
        self._latest: dict[str, asyncio.Task[None]] = {}
        self._downloads = asyncio.Semaphore(_DOWNLOADS)
        self._readings = asyncio.Semaphore(_READINGS)

    def start(self, number: int, address: str, sender: str, order: Order) -> None:
        """`number` is that of the held input."""
        errand = self._errands.setdefault(number, _Errand(address, sender))
        errand.running, errand.overdue = True, False
        self._latest[sender] = asyncio.create_task(
            self._run(errand, order, after=self._latest.get(sender))
        )

    def stop(self) -> None:
        for task in self._latest.values():
            task.cancel()

    def unready(self) -> list[int]:
        return [number for number, errand in self._errands.items() if errand.running]

    def senders_to_wait_for(self, address: str) -> list[str]:
        here = (errand for errand in self._errands.values() if errand.address == address)
        return [errand.sender for errand in here if errand.running and not errand.overdue]

    def fetched(self, number: int) -> Fetched:
        return errand.fetched if (errand := self._errands.get(number)) else {}

    def forget(self, number: int) -> None:
        self._errands.pop(number, None)

    def keep_only(self, is_held: Callable[[int], bool]) -> None:
        self._errands = {n: errand for n, errand in self._errands.items() if is_held(n)}

    async def _run(self, errand: _Errand, order: Order, after: asyncio.Task[None] | None) -> None:
        def give_way() -> None:
            errand.overdue = True
            self._wake()

        adapter = await self._adapter()
        timer = asyncio.get_running_loop().call_later(PATIENCE, give_way)
        if after:
            await after
        errand.fetched[order] = await self._fetch(adapter, order)
        errand.running = False
        timer.cancel()
        if self._latest[errand.sender] is asyncio.current_task():
            del self._latest[errand.sender]
        self._wake()

    async def _fetch(self, adapter: Adapter, order: Order) -> object:
        async def download() -> bytes:
            async with self._downloads:
                return await adapter.download(order.attachment, order.most)

        def read() -> bytes:
            return pickle.dumps(order.reading(content))

        try:
            content = await keep_trying(download, LONGEST_DOWNLOAD)
            async with self._readings:
                outcome = await in_process(read, _LONGEST_READING, self._folder, capped=True)
            return pickle.loads(outcome)
        except TooLarge:
            return order.too_large()
        except (Stopped, OSError) as error:
            log_fault("A file could not be read", error)
        except Undeliverable:
            pass
        return Refusal("attached.missing")
