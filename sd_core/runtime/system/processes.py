"""Runs long work in a child process, where it delays no step and can be stopped.

The child is forked, so it has the rules and wording that are in force, whatever their files say by
now. It must open its own connection to the store.
"""

import asyncio
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryFile
from threading import Thread
from typing import IO

from sd_core.runtime.system.watchdog import Stopped

MOST_MEMORY = 512 * 2**20
"""Bytes that capped work may take, beyond what the bot has."""
_RAISED = 70
"""The exit status of a child that has written a traceback in place of a result."""


async def in_process(
    work: Callable[[], bytes], seconds: float, folder: Path, *, capped: bool = False
) -> bytes:
    """Raises `Stopped` if the work fails or takes too long. Its result passes through `folder`."""
    with TemporaryFile(dir=folder) as outcome:
        child = multiprocessing.get_context("fork").Process(
            target=_run, args=(work, outcome, capped)
        )
        child.start()
        try:
            await asyncio.wait_for(_end_of(child), seconds)
        except TimeoutError:
            raise Stopped(f"it took more than {seconds:g} seconds") from None
        finally:
            child.kill()
            child.join()
        return _result(child, outcome)


def side_by_side(here: Callable[[], bytes], there: Callable[[], bytes]) -> tuple[bytes, bytes]:
    """On two cores. Windows cannot fork, so there they take turns."""
    if not hasattr(os, "fork"):
        return here(), there()
    with TemporaryFile() as outcome:
        child = multiprocessing.get_context("fork").Process(
            target=_run, args=(there, outcome, False)
        )
        child.start()
        try:
            first = here()
            child.join()
        finally:
            child.kill()
            child.join()
        return first, _result(child, outcome)


def _result(child: BaseProcess, outcome: IO[bytes]) -> bytes:
    outcome.seek(0)
    if child.exitcode == _RAISED:
        raise Stopped(outcome.read().decode())
    if child.exitcode:
        raise Stopped(f"its process ended with status {child.exitcode}")
    return outcome.read()


async def _end_of(child: BaseProcess) -> None:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(child.sentinel, ended.set)
    try:
        await ended.wait()
    finally:
        loop.remove_reader(child.sentinel)


def _run(work: Callable[[], bytes], outcome: IO[bytes], capped: bool) -> None:
    # Or a signal to this process would reach the bot's event loop.
    signal.set_wakeup_fd(-1)
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        if capped:
            _limit_memory()
        written, status = work(), 0
    except BaseException as error:
        # Not its message, which may quote a player.
        frames = "".join(traceback.format_tb(error.__traceback__))
        written, status = f"{type(error).__name__}\n{frames}".encode(), _RAISED
    outcome.write(written)
    outcome.flush()
    os._exit(status)


def _end_with_parent() -> None:
    """The child shares the data folder's lock, so it must not outlive a bot that is killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _limit_memory() -> None:
    # Windows, where `play` fits pictures too, has no such module.
    import resource  # noqa: PLC0415

    unit = 1 if sys.platform == "darwin" else 1024
    most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit + MOST_MEMORY
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if hard == resource.RLIM_INFINITY or most < hard:
        resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
