"""Runs code that may be a plugin's, so that it neither hangs the bot nor ends it by mistake."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sd_core.engine.installed.result_checks import TooSlow

LONGEST_STEP = 5.0
"""Seconds."""
_AGAIN = 0.5
"""Seconds until code that has caught `TooSlow` is interrupted again."""
_HAS_ALARM = hasattr(signal, "setitimer")
"""Windows has none, and `play` and the test table need no limit."""

_watching = False


class Stopped(Exception):
    """Wraps a `BaseException` such as `TooSlow` or `SystemExit`, and has its traceback."""


@contextmanager
def time_limit() -> Iterator[None]:
    """The block ends within `LONGEST_STEP`, and raises only an `Exception`, or a real Ctrl-C.

    Blocks inside one another share one limit. Only the main thread has one.
    """
    try:
        if _watching or not _can_watch():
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
def work_limit(seconds: float) -> Iterator[None]:
    """Raises `TooSlow` after that much of the processor's time, however busy the machine is."""

    def stop(*_: object) -> None:
        raise TooSlow

    if not _can_watch():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


def _can_watch() -> bool:
    return threading.current_thread() is threading.main_thread() and _HAS_ALARM


@contextmanager
def _alarm() -> Iterator[None]:
    global _watching
    handler = signal.signal(signal.SIGALRM, _interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, LONGEST_STEP, _AGAIN)
    _watching = True
    try:
        yield
    finally:
        _watching = False
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def _interrupt(*_: object) -> None:
    if _watching:
        raise TooSlow


def _stopped(error: BaseException) -> Stopped:
    stopped = Stopped(type(error).__name__).with_traceback(error.__traceback__)
    stopped.__cause__ = error
    return stopped
