"""Fetches each file once for all the rooms that get it, and keeps it on disk until it is sent.

A file that is slow to come steps out of its queues, and is sent when it is there.
"""

import asyncio
import weakref
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryFile

from msgspec import msgpack
from msgspec.structs import replace

from sd_core.ports import Adapter, File, Undeliverable
from sd_core.runtime.outbound.attachments import LARGEST_FILE, as_file
from sd_core.runtime.outbound.documents import is_a_message, make_file_in_process
from sd_core.runtime.outbound.downloads import keep_trying
from sd_core.runtime.outbound.metadata import without_metadata
from sd_core.runtime.outbound.results import Results
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import Item, QueuedFile, QueuedTalk, Rank, has_file
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.processes import in_process

MOST_IN_MEMORY = 25_000_000
"""Bytes of files that are being sent at one time."""
PATIENCE = 2.0
"""Seconds that talk waits behind a file."""
_LOOK_AHEAD = 20
_SMALL = 1_000_000
_SMALL_DOWNLOADS, _LARGE_DOWNLOADS = 4, 1
_FETCHING = _KEPT = 600
_MOST_KEPT = 50
_LONGEST_CLEANING = 20


class Revealing(Undeliverable):
    """A file's metadata cannot be taken out."""


class Spooled:
    """A file whose content is kept in a temporary file, to save memory."""

    def __init__(self, file: File, store: Store) -> None:
        self._file, self.size = replace(file, content=b""), len(file.content)
        self._content = TemporaryFile(dir=store.folder)  # noqa: SIM115
        weakref.finalize(self, self._content.close)
        self._content.write(file.content)
        self._content.flush()

    def read(self) -> File:
        self._content.seek(0)
        return replace(self._file, content=self._content.read())


Fetching = asyncio.Task[Spooled | Undeliverable]


class Files:
    """The files that items carry, shared by all senders."""

    def __init__(
        self,
        store: Store,
        results: Results,
        tasks: asyncio.TaskGroup,
        adapter_of: Callable[[str], Awaitable[Adapter]],
        settled: Callable[[], None],
    ) -> None:
        """`adapter_of` waits until that platform is listening. `settled` wakes the senders."""
        self._store, self._results, self._tasks = store, results, tasks
        self._adapter_of, self._settled = adapter_of, settled
        self._kept: dict[str, Fetching] = {}
        self._in_memory = 0
        self._small = asyncio.Semaphore(_SMALL_DOWNLOADS)
        self._large = asyncio.Semaphore(_LARGE_DOWNLOADS)
        self._making, self._trying = asyncio.Semaphore(2), asyncio.Lock()

    def fetch(self, item: Item) -> Fetching:
        """The copies of one message get the same task."""
        if item.key not in self._kept:
            self._start(item)
            # The files behind it start too, or talk would wait for each of them in turn.
            outbox = self._store.outbox
            for address in outbox.addresses_with(item.key):
                for waiting in outbox.queue(address, Rank.TALK, _LOOK_AHEAD):
                    if has_file(waiting.item) and waiting.item.key not in self._kept:
                        self._start(waiting.item)
        return self._kept[item.key]

    def has_room_for(self, file: Spooled) -> bool:
        return not self._in_memory or self._in_memory + file.size <= MOST_IN_MEMORY

    @contextmanager
    def in_memory(self, file: Spooled | None) -> Iterator[File | None]:
        size = file.size if file else 0
        self._in_memory += size
        try:
            yield file.read() if file else None
        finally:
            self._in_memory -= size

    def _start(self, item: Item) -> None:
        if len(self._kept) >= _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        self._kept[item.key] = fetching = self._tasks.create_task(self._spool(item))
        self._tasks.create_task(self._step_aside_if_slow(item.key, fetching))

    async def _step_aside_if_slow(self, key: str, fetching: Fetching) -> None:
        await asyncio.wait([fetching], timeout=PATIENCE)
        if not fetching.done():
            self._store.outbox.set_aside(key)
            self._settled()
            await asyncio.wait([fetching])
            self._store.outbox.bring_back(key)
            self._settled()

    async def _spool(self, item: Item) -> Spooled | Undeliverable:
        try:
            if isinstance(item, QueuedTalk):
                return await keep_trying(partial(self._download, item), _FETCHING)
            assert isinstance(item, QueuedFile)
            return await self._make(item)
        except Undeliverable as error:
            return error.with_traceback(None)
        finally:
            asyncio.get_running_loop().call_later(_KEPT, self._kept.pop, item.key, None)

    async def _make(self, item: QueuedFile) -> Spooled:
        store, registry, name = self._store, self._results.registry, item.name
        try:
            async with self._trying if is_a_message(item) else self._making:
                return Spooled(await make_file_in_process(store.folder, registry, item), store)
        except Exception as error:
            owners = (each.name for each in registry.installed.values() if name in each.files)
            log_fault(f"The file {name} of the rule {next(owners, 'core')} failed", error)
            raise Undeliverable from None

    async def _download(self, item: QueuedTalk) -> Spooled:
        assert item.attachment
        adapter, size = await self._adapter_of(item.origin), item.attachment.size or LARGEST_FILE

        def clean() -> bytes:
            return msgpack.encode(without_metadata(file))

        async with self._small if size <= _SMALL else self._large:
            file = as_file(item.attachment, await adapter.download(item.attachment, LARGEST_FILE))
            outcome = await in_process(clean, _LONGEST_CLEANING, self._store.folder, capped=True)
        if not (bare := msgpack.decode(outcome, type=File | None)):
            raise Revealing
        return Spooled(bare, self._store)
