"""Saves a campaign together with its next deadline."""

from collections.abc import Iterable

from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.countdown import next_deadline, update_deadlines
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign


def save(
    store: Store, registry: Registry, stored: StoredCampaign, *, stepped: bool = False
) -> None:
    campaign, now = stored.campaign, store.clock.now()
    rules = registry.of(campaign, store.own_rules.text).rulebook(campaign.rules)
    update_deadlines(campaign, rules, now, watched=store.rooms.is_watched(campaign.id))
    deadline = next_deadline(campaign, rules)
    store.campaigns.save(stored, due=deadline[0] if deadline else None, now=now, stepped=stepped)


def refresh(store: Store, registry: Registry, campaigns: Iterable[str]) -> None:
    """Starts or stops their clocks, after a room has opened or closed."""
    for stored in store.campaigns.readable(campaigns):
        save(store, registry, stored)


def close_address(store: Store, registry: Registry, address: str, *, alone: bool = False) -> None:
    """Its queue waits. A campaign's clock stops when all of its rooms are closed."""
    store.rooms.close(address, alone=alone)
    refresh(store, registry, store.rooms.campaigns_under(address))


def open_address(store: Store, registry: Registry, address: str) -> None:
    top = address.rpartition("/")[0] or address
    store.rooms.open(address)
    store.outbox.dirty.update(store.outbox.addresses_under(top))
    refresh(store, registry, store.rooms.campaigns_under(top))
