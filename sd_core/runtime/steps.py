"""Stores all that came of one step. The caller holds the transaction."""

import sqlite3

from sd_core.api import Campaign, Joined, RiskTaken, ShelterSought
from sd_core.api.events import CampaignStarted
from sd_core.engine.countdown import next_deadline, wind
from sd_core.engine.dispatch import Result
from sd_core.engine.library import Library
from sd_core.runtime.logs import log_fault
from sd_core.runtime.mail.posting import Posting, tidy_away
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.visit import Visit

_ROLLS = (RiskTaken.__name__, ShelterSought.__name__)
_ARRIVALS = (Joined.__name__, CampaignStarted.__name__)


class LoadedCampaign:
    """A campaign, with the id and the accounts that it had before the step."""

    def __init__(self, stored: StoredCampaign) -> None:
        self._stored = stored
        self.campaign, self.steps, self.id = stored.campaign, stored.steps, stored.campaign.id
        self.accounts = {player.account for player in self.campaign.players}

    def save(
        self,
        store: Store,
        library: Library,
        now: float,
        *,
        stepped: bool = False,
        watched: bool = False,
    ) -> None:
        """`watched` if one of its rooms has just been heard from, which spares asking."""
        self._stored.campaign = campaign = self.campaign
        rules = library.rulebook(campaign.rules)
        wind(campaign, rules, now, watched=watched or store.rooms.is_watched(campaign.id))
        deadline = next_deadline(campaign, rules)
        due = deadline[0] if deadline else None
        store.campaigns.save(self._stored, due=due, now=now, stepped=stepped)


def record(visit: Visit, loaded: LoadedCampaign, result: Result) -> None:
    store, campaign = visit.store, result.campaign
    if isinstance(result.error, sqlite3.Error):
        raise result.error
    if result.error:
        log_fault(f"A step in campaign {campaign.id or '(none)'} failed", result.error)
    if campaign.id != loaded.id:
        loaded = _turn_to(visit, loaded, campaign)
    if campaign.id:
        loaded.campaign = campaign
        _keep(visit, loaded, result)
    for address, letter in visit.letters if result.accepted else ():
        store.outbox.add(address, letter)


def post(visit: Visit, result: Result) -> None:
    kinds = {entry.kind for entry in result.entries if entry.audience.public}
    Posting(visit, result.campaign).post(
        result.replies, rolled=not kinds.isdisjoint(_ROLLS), invites=not kinds.isdisjoint(_ARRIVALS)
    )


def _turn_to(visit: Visit, left: LoadedCampaign, campaign: Campaign) -> LoadedCampaign:
    """The step has started a campaign, or moved to another."""
    store = visit.store
    if stored := store.campaigns.load(campaign.id):
        return LoadedCampaign(stored)
    assert visit.said
    assert visit.said.room
    store.rooms.attach(visit.said.room, campaign.id)
    return LoadedCampaign(StoredCampaign(Campaign(id=campaign.id, rules=[]), left.steps))


def _keep(visit: Visit, loaded: LoadedCampaign, result: Result) -> None:
    store, campaign = visit.store, result.campaign
    heard = bool(visit.said and (visit.said.room or result.replies.table))
    if heard:
        campaign.countdown.silent_ticks = 0
    stepped = bool(result.entries or result.moment)
    visit.rooms = store.rooms.addresses_of(campaign.id)
    watched = visit.address in visit.rooms
    loaded.save(store, visit.library, visit.now, stepped=stepped, watched=watched)
    store.history.add(campaign.id, visit.number, result.entries)
    store.history.correct(campaign.id, result.corrections)
    if result.moment:
        store.history.keep(campaign.id, result.moment)
    for topic in result.withdrawn:
        for offer in store.offers.withdraw(campaign.id, topic):
            tidy_away(store, offer)
    accounts = {player.account for player in campaign.players}
    for account in accounts - loaded.accounts:
        store.people.enrol(account, campaign.id)
    for account in loaded.accounts - accounts:
        store.people.leave(account, campaign.id)
    if stepped and not visit.private and visit.sender and visit.sender.account in accounts:
        store.people.played(visit.sender.account, campaign.id)
