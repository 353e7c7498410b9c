"""The plugins' own data in a campaign: opened when a step asks for it, and written back once."""

from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct

from sd_core.api import Campaign, Slot
from sd_core.api.model import StoredSlot

T = TypeVar("T")


class _Opened(Struct):
    slot: Slot[Any]
    value: Any
    as_opened: bytes


class OpenSlots(Struct):
    """The slots that one step has opened."""

    opened: dict[str, _Opened] = {}

    def open(self, slot: Slot[T], campaign: Campaign) -> T:
        if slot.name not in self.opened:
            value = read_slot(slot, campaign.slots.get(slot.name))
            self.opened[slot.name] = _Opened(slot, value, msgspec.json.encode(value))
        if self.opened[slot.name].slot.shape is not slot.shape:
            raise ValueError(f"two slots are named {slot.name}")
        return cast(T, self.opened[slot.name].value)

    def write_to(self, campaign: Campaign) -> None:
        for name, each in self.opened.items():
            if (encoded := msgspec.json.encode(each.value)) != each.as_opened:
                slot, each.as_opened = each.slot, encoded
                # It goes through JSON, so that it reads the same before a restart as after one.
                data = msgspec.json.decode(encoded)
                # Raises now for a value of the wrong type, which could never be opened again.
                msgspec.convert(data, slot.shape, str_keys=True)
                campaign.slots[name] = StoredSlot(slot.version, data, slot.lasting, slot.inherited)


def read_slot(slot: Slot[T], stored: StoredSlot | None) -> T:
    if not stored:
        return slot.shape()
    if stored.version > slot.version:
        raise ValueError(f"the slot {slot.name} was written by a newer version of its plugin")
    if stored.version < 1:
        raise ValueError(f"the slot {slot.name} has no version")
    # Migrations get a copy: reading a slot must not change the campaign.
    data = msgspec.to_builtins(stored.data)
    for migrate in slot.migrations[stored.version - 1 :]:
        data = migrate(data)
    return msgspec.convert(data, slot.shape, str_keys=True)
