"""Stores all that came of one step. The caller holds the transaction."""

import logging

from sd_core.api import Campaign, Phase
from sd_core.engine.step.dispatch import Result
from sd_core.ports import Room, Standing
from sd_core.runtime.erasure.words import erase_words
from sd_core.runtime.outbound.buttons import remove_used_buttons
from sd_core.runtime.step.context import Loaded, RequestContext, note_sender
from sd_core.runtime.step.fitting import Fitted
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.store.database import is_store_fault
from sd_core.runtime.store.pictures import id_of
from sd_core.runtime.system.logs import log_fault

log = logging.getLogger(__name__)


def persist(context: RequestContext, result: Result) -> None:
    store, loaded, campaign = context.store, context.loaded, result.campaign
    if result.error and is_store_fault(result.error):
        raise result.error
    if result.error:
        culprit = f"The rule {result.rule}" if result.rule else "A step"
        log_fault(f"{culprit} in campaign {campaign.id or '(none)'} failed", result.error)
    for write in result.effects.writes:
        write(store)
    if campaign.id not in ("", loaded.id):
        loaded = _switch_campaign(store, context, loaded, campaign)
    if campaign.id:
        _save_history(store, context, result)
        _save_campaign(store, context, loaded, result)
        _save_own_rules(store, context, result)
        _note_a_newcomer(store, context, loaded, campaign)
        if campaign.phase is Phase.OVER and not loaded.was_over:
            log.info("Campaign %s has ended.", campaign.id)
    for topic in dict.fromkeys(result.effects.withdrawn):
        if withdrawn := store.offers.withdraw(campaign.id, topic):
            remove_used_buttons(store, *withdrawn)


def _switch_campaign(
    store: Store, context: RequestContext, left: Loaded, campaign: Campaign
) -> Loaded:
    """The step has started a campaign, or moved to another."""
    if stored := store.campaigns.load(campaign.id):
        return Loaded(stored)
    said = context.said
    assert said
    room = said.room or Room(said.sender.id, said.sender.name)
    if store.rooms.campaign_at(room.id) != campaign.id:
        store.rooms.attach(room, campaign.id)
    if not said.room:
        store.people.choose(said.sender.id, campaign.id)
    log.info("Campaign %s has begun in %s.", campaign.id, room.id)
    return Loaded(StoredCampaign(Campaign(id=campaign.id, rules=[]), left.stored.steps))


def _is_step(result: Result) -> bool:
    return bool(result.entries or result.undo_point)


def _save_campaign(store: Store, context: RequestContext, loaded: Loaded, result: Result) -> None:
    loaded.stored.campaign = campaign = result.campaign
    if context.said and (not context.private or result.replies.table):
        campaign.countdown.silent_ticks = 0
    deadlines.save(store, context.registry, loaded.stored, stepped=_is_step(result))


def _save_history(store: Store, context: RequestContext, result: Result) -> None:
    history, campaign = store.history, result.campaign.id
    history.add(campaign, context.number, result.entries)
    shown = {entry.picture.id for entry in result.entries if entry.picture}
    for file in context.fetched.values():
        if isinstance(file, Fitted) and id_of(file.content) in shown:
            store.pictures.add(campaign, file.content)
    history.correct(campaign, result.corrections)
    if result.undo_point:
        history.keep(campaign, result.undo_point)
    for entry in result.rewritten:
        history.rewrite(entry)
    if (effects := result.effects).erased or effects.erased_truths:
        erase_words(store, context.registry, result.campaign, effects.erased, effects.erased_truths)
    for source in result.effects.unsent:
        store.outbox.erase(source)


def _save_own_rules(store: Store, context: RequestContext, result: Result) -> None:
    if context.new_texts and result.accepted:
        for text in context.new_texts.values():
            store.own_rules.add(result.campaign.id, text)
        store.own_rules.drop_unused(result.campaign.id)


def _note_a_newcomer(
    store: Store, context: RequestContext, loaded: Loaded, campaign: Campaign
) -> None:
    """Nothing is stored of someone in a room until they join."""
    said, sender = context.said, context.sender
    if not (said and said.room and sender) or sender.account in loaded.accounts:
        return
    if campaign.player_with(sender.account):
        note_sender(store, said, campaign)
        store.presence.note(campaign.id, said.sender.id, said.room.id, Standing.PRESENT)
