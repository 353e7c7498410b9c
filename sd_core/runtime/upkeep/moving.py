"""Takes a campaign out of the store, and brings one in."""

from sd_core.ports import Account
from sd_core.problem import Problem
from sd_core.runtime.seating import Seating
from sd_core.runtime.steps import LoadedCampaign
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import DamagedCampaign, StoredCampaign
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.upkeep.exports import Export, Logged
from sd_core.runtime.upkeep.reading import no_such, state_of


def take_out(store: Store, campaign: str) -> Export:
    """As it stood at one moment, even while the bot plays on."""
    store.sql("BEGIN")
    if not (stored := store.campaigns.load(campaign)):
        raise no_such(campaign)
    try:
        history = [Logged(*each) for each in store.history.everything(campaign)]
        return Export(stored.campaign, stored.steps, history, store.history.moments(campaign))
    except ValueError as error:
        raise DamagedCampaign(campaign) from error


def bring_in(seating: Seating, export: Export) -> str:
    """It arrives with no room, so its clock stands. Returns a code that links a room to it."""
    store, campaign, now = seating.store, export.campaign, seating.clock.now()
    loaded = LoadedCampaign(stored := StoredCampaign(campaign, export.steps))
    with store.transaction():
        if store.campaigns.has(campaign.id):
            raise Problem(
                f"Campaign {campaign.id} is already here, and was left as it is. "
                f"To replace it, first run `shotgun-diaries forget {campaign.id}`."
            )
        store.campaigns.save(stored, due=None, now=now)
        for logged in export.history:
            store.history.add(campaign.id, logged.step, [logged.entry])
        for moment in export.moments:
            store.history.keep(campaign.id, moment)
        try:
            state_of(seating, loaded)
        except DamagedCampaign as error:
            raise Problem(
                f"Campaign {campaign.id} cannot be imported: its rules cannot read it "
                f"({error.__cause__})."
            ) from None
        loaded.save(store, seating.config.library, now)
        for player in campaign.players:
            _introduce(store, Account(player.account, player.name, player.handle))
            store.people.enrol(player.account, campaign.id)
        return store.codes.issue("link", campaign.id, now)


def _introduce(store: Store, account: Account) -> None:
    """What this bot has seen for itself is newer than what the file says."""
    if not store.people.known(account.id):
        taken = store.people.with_handle(account.handle, platform_of(account.id))
        store.people.meet(Account(account.id, account.name, "" if taken else account.handle))
