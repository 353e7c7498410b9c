"""Remembers what the process was working on when it died, so that it does not try for ever.

The note is a small file. It is never synced, because it need not survive a power cut.
"""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

MOST_CRASHES = 2
_FILE_NAME = "in-progress"
_SIZE = 1024


class Crashes:
    """How often each piece of work was begun and never ended. Only the bot itself opens it."""

    def __init__(self) -> None:
        self._file: int | None = None
        self._unfinished: Counter[bytes] = Counter()

    def open(self, folder: Path) -> None:
        self.close()
        self._file = os.open(folder / _FILE_NAME, os.O_RDWR | os.O_CREAT, 0o600)
        self._unfinished = Counter(os.pread(self._file, _SIZE, 0).split())

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
        self._file = None

    def is_fatal(self, work: str) -> bool:
        return self._unfinished[_digest(work)] >= MOST_CRASHES

    def forget(self, work: str) -> None:
        del self._unfinished[_digest(work)]
        self._write()

    @contextmanager
    def during(self, work: str) -> Iterator[None]:
        self._unfinished[_digest(work)] += 1
        self._write()
        try:
            yield
        finally:
            self.forget(work)

    def _write(self) -> None:
        """If they do not all fit, the newest are kept."""
        if self._file is not None:
            note = b" ".join(self._unfinished.elements())[-_SIZE:].ljust(_SIZE)
            with suppress(OSError):
                os.pwrite(self._file, note, 0)


def _digest(work: str) -> bytes:
    return blake2b(work.encode(errors="replace"), digest_size=8).hexdigest().encode()
