"""Runs code that may be a plugin's, so that it can neither hang the bot nor end it."""

import asyncio
import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from sd_core.engine.installed.result_checks import TooSlow

LONGEST_STEP = 5.0
"""Seconds."""
_AGAIN = 0.5
"""Seconds until code that has caught `TooSlow` is interrupted again."""
_HAS_ALARM = hasattr(signal, "setitimer")
"""Windows has none, and `play` and the test table need no limit."""

T = TypeVar("T")

_watching = _has_fired = False


class Stopped(Exception):
    """Wraps a `BaseException` such as `TooSlow` or `SystemExit`, and has its traceback."""


@contextmanager
def time_limit() -> Iterator[None]:
    """The block ends within `LONGEST_STEP`, and raises only an `Exception`, or a real Ctrl-C.

    Blocks inside one another share one limit. Only the main thread has one: see `in_thread`.
    """
    try:
        can_watch = threading.current_thread() is threading.main_thread() and _HAS_ALARM
        if _watching or not can_watch:
            yield
        else:
            with _alarm():
                yield
    except Exception:
        raise
    except BaseException as error:
        ctrl_c_raises = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if isinstance(error, KeyboardInterrupt) and ctrl_c_raises:
            raise
        raise _stopped(error) from error


@contextmanager
def _alarm() -> Iterator[None]:
    global _watching, _has_fired
    tracer, handler = sys.gettrace(), signal.signal(signal.SIGALRM, _interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, LONGEST_STEP, _AGAIN)
    _watching, _has_fired = True, False
    try:
        yield
    finally:
        _watching = False
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)


def _interrupt(_: int, frame: FrameType | None) -> None:
    global _has_fired
    if not _watching:
        return
    if not _has_fired:
        _has_fired = True
        raise TooSlow
    # A bare `except:` in a loop catches anything. A trace function can raise inside that handler.
    while frame and not frame.f_globals.get("__name__", "").startswith(("sd_core.", "pluggy.")):
        frame.f_trace, frame = _leave_handler, frame.f_back
        sys.settrace(lambda *_: None)
    raise TooSlow


def _leave_handler(_: FrameType, event: str, __: object) -> Any:
    if event == "line":
        raise TooSlow
    return _leave_handler


async def in_thread(work: Callable[[], T], seconds: float) -> T:
    """Like `asyncio.to_thread`, with a time limit. The thread never delays the bot's exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(_stopped(error))

    (thread := threading.Thread(target=run, daemon=True)).start()
    outcome = asyncio.wrap_future(result)
    try:
        if not (await asyncio.wait([outcome], timeout=seconds))[0]:
            # Python has no other way to stop a thread.
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(TooSlow))
        return await asyncio.wait_for(outcome, _AGAIN)
    finally:
        outcome.cancel()


def _stopped(error: BaseException) -> Stopped:
    stopped = Stopped(type(error).__name__).with_traceback(error.__traceback__)
    stopped.__cause__ = error
    return stopped
