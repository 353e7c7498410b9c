"""Only one process may play on a data folder at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sd_core.config.problem import Problem


@contextmanager
def sole_use_of(folder: Path) -> Iterator[None]:
    """Makes the folder if need be. The system lets go of the lock however the process ends."""
    # It waits a moment, because `status` takes the lock briefly to see whether it is free.
    lock = FileLock(folder / "lock", timeout=0.2)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise Problem(f"Another shotgun-diaries is using {folder}. Stop it first.") from None
    except OSError as error:
        raise Problem(f"Cannot write to the data folder {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def is_in_use(folder: Path) -> bool:
    """It creates no file, which the bot's own user might be unable to open."""
    # Only Unix has it, and `play` does not need it.
    import fcntl  # noqa: PLC0415

    try:
        with (folder / "lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
