"""What the runtime's own commands may read outside their campaign. It cannot write."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from sd_core.api import Campaign, Words
from sd_core.runtime.outbound.enqueue import title_of
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import DamagedCampaign


class Directory:
    """Rooms, accounts, codes and other campaigns."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.rooms_of = store.rooms.of
        self.accounts_of = store.people.accounts_of
        self.has_left = store.presence.has_left
        self.chosen_at = store.people.chosen_at
        self.subject_of_code = store.codes.subject

    def campaign(self, campaign: str) -> Campaign | None:
        return stored.campaign if (stored := self._store.campaigns.load(campaign)) else None

    def campaigns_of(self, home: str) -> Iterator[Campaign]:
        """Those that are running come first, and then the latest."""
        return self.campaigns(self._store.people.campaigns_of(home))

    def campaigns(self, ids: Iterable[str]) -> Iterator[Campaign]:
        for each in ids:
            with suppress(DamagedCampaign):
                if campaign := self.campaign(each):
                    yield campaign

    def title_of(self, campaign: Campaign) -> Words:
        return title_of(self._store, campaign)
