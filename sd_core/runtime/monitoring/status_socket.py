"""The Unix socket in the data folder, on which the bot answers `status`. It reads nothing."""

import logging
import socket
from asyncio import get_running_loop
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import msgspec

from sd_core.config.problem import Problem
from sd_core.runtime.monitoring.status import Status
from sd_core.runtime.system.lock import is_in_use

FILE_NAME = "status.sock"
TIMEOUT = 0.7
"""Seconds that the bot has to answer."""
_LONGEST_PATH = 100

log = logging.getLogger(__name__)


def was_left_behind(folder: Path) -> bool:
    """For the process that holds the lock. Only a bot that was killed leaves its socket."""
    return (folder / FILE_NAME).exists()


@contextmanager
def answering(folder: Path, status: Callable[[], Status]) -> Iterator[None]:
    """It answers in the event loop, so an answer shows that the loop is not blocked."""

    def answer() -> None:
        with suppress(OSError), listener.accept()[0] as client:
            client.setblocking(False)
            client.sendall(msgspec.json.encode(status()))

    loop, path = get_running_loop(), folder / FILE_NAME
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            path.unlink(missing_ok=True)
            with _address(folder) as address:
                listener.bind(address)
            listener.listen()
            listener.setblocking(False)
            loop.add_reader(listener, answer)
        except OSError as error:
            log.warning("`status` will not work: cannot create %s: %s.", path, error.strerror)
        try:
            yield
        finally:
            loop.remove_reader(listener)
            with suppress(OSError):
                path.unlink()


def ask(folder: Path) -> Status:
    try:
        return _ask(folder)
    except PermissionError:
        raise Problem(f"This user may not read {folder}. Run as the bot's user.") from None


def _ask(folder: Path) -> Status:
    try:
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(TIMEOUT)
            with _address(folder) as address:
                client.connect(address)
            with client.makefile("rb") as answer:
                return msgspec.json.decode(answer.read(), type=Status)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        # A bot has the lock but no socket while it migrates its data.
        if not (folder.is_dir() and is_in_use(folder)):
            problem = f"The bot is not running on {folder.absolute()}."
            return Status(running=False, healthy=False, problems=[problem])
    except (TimeoutError, BlockingIOError, ConnectionError, msgspec.DecodeError):
        pass
    return Status(running=True, healthy=False, problems=["The bot is not answering."])


@contextmanager
def _address(folder: Path) -> Iterator[str]:
    """A socket's address is limited to about 100 bytes. A longer one is given from its folder."""
    if len(bytes(folder / FILE_NAME)) <= _LONGEST_PATH:
        yield str(folder / FILE_NAME)
    else:
        with chdir(folder):
            yield FILE_NAME
