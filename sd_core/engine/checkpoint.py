"""Puts changed objects back as they were, so that references to them stay valid."""

from collections.abc import Iterable
from dataclasses import is_dataclass
from typing import Any

from msgspec import Struct

from sd_core.api import Choice, Event, Report, Slot, Vocabulary
from sd_core.api.model import StoredSlot, Tally
from sd_core.engine.context import StepContext

_NEVER_CHANGED = (
    *(str, int, float, bytes, type(None)),
    *(Choice, Event, Report, Slot, StepContext, StoredSlot, Tally, Vocabulary),
)


class Checkpoint:
    """The contents of every list, dict, set and record that can be reached from `root`."""

    def __init__(self, root: object) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {}
        self._save([root])

    def _save(self, values: Iterable[Any]) -> None:
        for value in values:
            if isinstance(value, _NEVER_CHANGED) or id(value) in self._saved:
                continue
            contents = _contents(value)
            self._saved[id(value)] = value, contents
            self._save(contents.values() if isinstance(contents, dict) else contents)

    def roll_back(self) -> None:
        for value, contents in self._saved.values():
            if isinstance(value, list):
                value[:] = contents
            elif isinstance(value, dict | set):
                value.clear()
                value.update(contents)
            elif isinstance(contents, dict):
                for name, old in contents.items():
                    # A frozen record cannot be assigned to, and cannot have changed either.
                    if getattr(value, name) is not old:
                        setattr(value, name, old)


def _contents(value: Any) -> dict[Any, Any] | list[Any]:
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, list | set | tuple):
        return list(value)
    if isinstance(value, Struct):
        return {name: getattr(value, name) for name in value.__struct_fields__}
    if is_dataclass(value):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return []
