"""Takes a campaign out of the store, and brings one in."""

from sd_core.ports import Account
from sd_core.problem import Problem
from sd_core.runtime.admin.exports import Export, Logged
from sd_core.runtime.admin.inspection import StoredGames, no_such, state_of
from sd_core.runtime.step.persist import Loaded
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign, StoredCampaign
from sd_core.runtime.store.codes import new_code
from sd_core.runtime.store.rooms import platform_of


def take_out(store: Store, campaign: str) -> Export:
    """As it stood at one moment, even while the bot plays on."""
    store.sql("BEGIN")
    if not (stored := store.campaigns.load(campaign)):
        raise no_such(campaign)
    try:
        history = [Logged(*each) for each in store.history.everything(campaign)]
        return Export(stored.campaign, stored.steps, history, store.history.undo_points(campaign))
    except ValueError as error:
        raise DamagedCampaign(campaign) from error


def bring_in(games: StoredGames, export: Export) -> str:
    """It arrives with no room, so its clock is stopped. Returns a code that links a room to it."""
    (store, runner), campaign = games, export.campaign
    now, code = store.clock.now(), new_code()
    loaded = Loaded(stored := StoredCampaign(campaign, export.steps))
    with store.transaction():
        if store.campaigns.has(campaign.id):
            raise Problem(
                f"Campaign {campaign.id} is already here, and was left as it is. "
                f"To replace it, first run `shotgun-diaries forget {campaign.id}`."
            )
        store.campaigns.save(stored, due=None, now=now)
        for logged in export.history:
            store.history.add(campaign.id, logged.step, [logged.entry])
        for point in export.undo_points:
            store.history.keep(campaign.id, point)
        try:
            state_of(runner, loaded)
        except DamagedCampaign as error:
            raise Problem(
                f"Campaign {campaign.id} cannot be imported: its rules cannot read it "
                f"({error.__cause__})."
            ) from None
        deadlines.save(store, runner.options.registry, stored)
        for player in campaign.players:
            _introduce(store, Account(player.account, player.name, player.handle))
            store.people.enrol(player.account, campaign.id)
        store.codes.add("link", code, campaign.id, now)
    return code


def _introduce(store: Store, account: Account) -> None:
    """What this bot has seen for itself is newer than what the file says."""
    if not store.people.known(account.id):
        taken = store.people.with_handle(account.handle, platform_of(account.id))
        store.people.meet(Account(account.id, account.name, "" if taken else account.handle))
