"""Writes the files that the admin names, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sd_core.config.problem import Problem


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty private file. When the block ends, that file replaces `path`."""
    if path.exists() and not path.is_file():
        raise Problem(f"Cannot write {path}: it is not a file. Give a file's name.")
    target = path.resolve()
    try:
        with TemporaryDirectory(prefix=".writing-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            yield draft
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise Problem(f"Cannot write {path}: {error.strerror}.") from None
