"""Takes a campaign that cannot be read back to its latest undo point that can."""

import logging

from sd_core.api import phrase
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.outbound.render import notify
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import StoredCampaign

log = logging.getLogger(__name__)


def fall_back(store: Store, registry: Registry, campaign_id: str) -> bool:
    """False if there is no such point. The caller holds the transaction."""
    if not (found := store.history.latest_sound_state(campaign_id)):
        return False
    number, campaign = found
    stored = StoredCampaign(campaign, store.history.last_step(campaign_id))
    store.history.drop_from(campaign_id, number)
    store.campaigns.set_deadline(campaign_id, None, store.clock.now())
    deadlines.save(store, registry, stored, stepped=True)
    for room in store.rooms.addresses_of(campaign_id):
        notify(store, registry, room, phrase("fault.gone_back"))
        store.outbox.refresh_board(room, urgent=True)
    log.error("Campaign %s could not be read, and is back before step %d.", campaign_id, number)
    return True
