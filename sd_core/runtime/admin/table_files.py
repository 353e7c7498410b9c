"""A TinyDB file, written and read a row at a time. TinyDB itself holds all of one in memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TextIO

import ijson
import msgspec

from sd_core.config.problem import Problem
from sd_core.runtime.system.files import replacing

_Events = Iterator[tuple[str, Any]]
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# ijson reads a fraction as a Decimal.
_encode = msgspec.json.Encoder(decimal_format="number").encode


def write_tables(tables: Mapping[str, Iterable[object]], path: Path) -> None:
    """One row to a line. It is all ASCII, since TinyDB reads a file in the system's encoding."""
    with replacing(path) as draft, draft.open("w", encoding="ascii") as file:
        for index, (name, rows) in enumerate(tables.items()):
            file.write(f'{"," if index else "{"}\n "{name}": {{')
            for number, row in enumerate(rows, start=1):
                text = json.dumps(msgspec.to_builtins(row))
                file.write(f'{"," if number > 1 else ""}\n  "{number}": {text}')
            file.write("\n }")
        file.write("\n}\n")


class TableFile:
    """A file's rows in a temporary database, which sorts them, whatever an editor made of them."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._sql = scratch.execute
        self._sql("CREATE TABLE rows (name, number, row, PRIMARY KEY (name, number))")
        self.names: list[str] = []

    def put(self, name: str, number: int, row: object) -> None:
        self._sql("REPLACE INTO rows VALUES (?, ?, ?)", (name, number, _encode(row)))

    def rows(self, name: str, shape: Any = Any) -> Iterator[Any]:
        found = self._sql("SELECT row FROM rows WHERE name = ? ORDER BY number", (name,))
        try:
            yield from (msgspec.json.decode(row, type=shape) for [row] in found)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Problem(f'the table "{name}" is not JSON that can be read ({error}).') from None


@contextmanager
def read_tables(path: Path) -> Iterator[TableFile]:
    with closing(sqlite3.connect("")) as scratch:
        tables = TableFile(scratch)
        try:
            with path.open(encoding="utf-8-sig") as file:
                _fill(tables, ijson.basic_parse(_AsBytes(file)))
        except OSError as error:
            raise Problem(f"it cannot be read ({error.strerror}).") from None
        except UnicodeDecodeError:
            raise Problem("it is not UTF-8 text. Save it again as UTF-8.") from None
        except (ijson.JSONError, RecursionError) as error:
            # Its further lines quote the file, which holds secrets.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise Problem(f"it is not JSON, or is cut short ({cause}).") from None
        yield tables


class _AsBytes:
    """ijson wants bytes, with no byte order mark."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        return self._file.read(size).encode()


def _fill(tables: TableFile, events: _Events) -> None:
    for name in _keys(events, "the file"):
        tables.names.append(name)
        for key in _keys(events, f'the table "{name}"'):
            row = _value(events)
            if not (key.isdecimal() and len(key) < 19 and isinstance(row, dict)):
                raise Problem(f'it is not a TinyDB database ("{key}" in "{name}" is not a row).')
            tables.put(name, int(key), row)
    # Reading on finds whatever follows the last bracket.
    next(events, None)


def _keys(events: _Events, what: str) -> Iterator[str]:
    """Those of the next object. The caller reads each one's value before it asks for more."""
    if next(events)[0] != "start_map":
        raise Problem(f"it is not a TinyDB database ({what} is not a JSON object).")
    while (event := next(events))[0] == "map_key":
        yield event[1]


def _value(events: _Events) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    for kind, value in events:
        builder.event(kind, value)
        if not (depth := depth + _DEPTH.get(kind, 0)):
            break
    return builder.value
