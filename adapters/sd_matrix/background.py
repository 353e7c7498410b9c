"""Work that goes on beside the sync, and ends with the session."""

import asyncio
import logging
from collections.abc import Coroutine
from functools import partial

from sd_matrix.client.errors import LoggedOut

log = logging.getLogger(__name__)


class Background:
    """Tasks by name. A new one takes the place of the one that has its name."""

    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self, name: str, work: Coroutine[None, None, None]) -> None:
        if name in self._tasks:
            self._tasks[name].cancel()
        self._tasks[name] = asyncio.create_task(work)
        self._tasks[name].add_done_callback(partial(self._ended, name))

    async def stop(self) -> None:
        for task in (tasks := list(self._tasks.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _ended(self, name: str, task: asyncio.Task[None]) -> None:
        if self._tasks.get(name) is task:
            del self._tasks[name]
        # The sync meets a logout too, and starts a new session.
        if not task.cancelled() and not isinstance(error := task.exception(), LoggedOut | None):
            log.error("The Matrix task '%s' failed", name, exc_info=error)
