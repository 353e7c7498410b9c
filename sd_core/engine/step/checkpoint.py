"""Puts changed objects back as they were, so that references to them stay valid."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from msgspec import Struct, structs

from sd_core.api import Choice, Event, Report, Slot, Vocabulary
from sd_core.api.model import StoredSlot, Tally
from sd_core.engine.step.context import StepContext

_NEVER_CHANGED = (Choice, Event, Report, Slot, StepContext, StoredSlot, Tally, Vocabulary)


class Checkpoint:
    """The contents of every list, dict, set and record that can be reached from `root`."""

    def __init__(self, root: object) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {}
        self._save([root])

    def _save(self, values: Iterable[Any]) -> None:
        for value in values:
            if (copy := _copier(value.__class__)) and id(value) not in self._saved:
                contents = copy(value)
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


@cache
def _copier(kind: type) -> Callable[[Any], dict[Any, Any] | list[Any]] | None:
    """What copies the contents of such a value. None if there is nothing to put back."""
    if issubclass(kind, _NEVER_CHANGED):
        return None
    if issubclass(kind, dict):
        return dict
    if issubclass(kind, list | set | tuple):
        return list
    if issubclass(kind, Struct):
        return structs.asdict
    if is_dataclass(kind):
        return lambda value: {name: getattr(value, name) for name in value.__dataclass_fields__}
    return None
