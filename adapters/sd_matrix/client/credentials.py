"""Small files of credentials. They are written atomically, and only their owner can read them."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from sd_core.ports import Problem

T = TypeVar("T", bound=msgspec.Struct)


def load(path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise Problem(f"{path} is damaged. Restore it, or delete it: no game is in it.") from None


def save(path: Path, value: msgspec.Struct) -> None:
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    with draft.open("wb") as file:
        file.write(msgspec.json.encode(value))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
