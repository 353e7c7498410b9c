"""Checks the plugins' own data in a campaign, also that of rules which are off."""

from collections.abc import Iterator

from sd_core.api import Campaign, Slot
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.validation import slots_in
from sd_core.engine.step.slots import read_slot


def declared_slots(registry: Registry) -> list[Slot[object]]:
    packages = {
        (getattr(code, "__module__", None) or getattr(code, "__name__", "")).partition(".")[0]
        for variant in (*registry.always, *registry.installed.values())
        for code in (*variant.hooks, *(command.run for command in variant.commands))
    }
    return [slot for package in sorted(packages) for slot in slots_in(package)]


def slot_flaws(slots: list[Slot[object]], campaign: Campaign) -> Iterator[str]:
    for slot in slots:
        try:
            read_slot(slot, campaign.slots.get(slot.name))
        except Exception as error:
            yield f'the slot "{slot.name}" cannot be read: {error}'
