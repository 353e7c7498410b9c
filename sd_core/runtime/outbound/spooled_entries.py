"""A history that stays on disk, since a year of posts takes several times its size in memory."""

from collections.abc import Iterable, Sequence
from typing import IO, overload

from msgspec import json

from sd_core.api import Entry

_read_entry = json.Decoder(Entry).decode


class SpooledEntries(Sequence[Entry]):
    """Copies the entries into an empty file, and reads each again when it is asked for."""

    def __init__(self, entries: Iterable[Entry], file: IO[bytes]) -> None:
        self._file, self._offsets = file, list[int]()
        for entry in entries:
            self._offsets.append(file.tell())
            file.write(json.encode(entry) + b"\n")

    def __len__(self) -> int:
        return len(self._offsets)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        self._file.seek(self._offsets[index])
        return _read_entry(self._file.readline())
