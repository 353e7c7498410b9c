"""Keeps a platform listening. Once the bot has started, no fault of a platform's is final."""

import logging

from sd_core.ports import Backoff, Problem
from sd_core.runtime.app.desk import PlatformDesk
from sd_core.runtime.monitoring.health import Health
from sd_core.runtime.store.database import is_damage
from sd_core.runtime.system import logs
from sd_core.runtime.system.clock import Clock

LONGEST_PAUSE = 60
"""Seconds between two attempts. An attempt that has lasted this long counts as a success."""

log = logging.getLogger(__name__)


async def keep_listening(
    name: str, desk: PlatformDesk, health: Health, clock: Clock, *, start_up: float
) -> None:
    """Starts the adapter again whenever it stops, after a growing pause. Logs each cause once.

    Only in the first `start_up` seconds, before it has ever listened, is a `Problem` raised: the
    admin is then likely to be watching, and the configuration to be wrong.
    """
    starting_until = clock.now() + start_up
    backoff, logged = Backoff(longest=LONGEST_PAUSE), ""
    while True:
        began = clock.now()
        try:
            return await desk.adapter.listen()
        except Exception as error:
            if is_damage(cause := first_error(error)):
                raise cause from None
        if desk.caught_up.is_set():
            starting_until = 0
            if clock.now() - began >= LONGEST_PAUSE:
                backoff, logged = Backoff(longest=LONGEST_PAUSE), ""
        desk.caught_up.clear()
        if isinstance(cause, Problem):
            is_final = clock.now() < starting_until
            health.stopped(name, logs.redact(str(cause)), for_good=is_final)
            if is_final:
                raise cause
        else:
            health.failed(name, "its adapter has failed", refused=False)
        logged = _log_if_new(name, cause, logged)
        await backoff.wait()


def first_error(error: Exception) -> Exception:
    return first_error(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def _log_if_new(name: str, cause: Exception, logged: str) -> str:
    """Returns what to pass as `logged` next time."""
    summary = str(cause) if isinstance(cause, Problem) else type(cause).__name__
    if summary != logged and isinstance(cause, Problem):
        log.error("%s has stopped, and is tried again until it works. %s", name, cause)
    elif summary != logged:
        logs.log_fault(f"{name} has failed, and is started again until it works", cause)
    return summary
