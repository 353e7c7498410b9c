"""Erases one person from a campaign that others go on with."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Protocol

from msgspec.structs import replace

from sd_core.api import Campaign, Entry, Player, Step
from sd_core.api.model import FORGOTTEN
from sd_core.api.reading.reader import name_key
from sd_core.engine.installed.registry import Registry
from sd_core.rules.table.players import vacate
from sd_core.runtime.erasure.eraser import Eraser, keys_of, passages_of
from sd_core.runtime.erasure.jobs import batches
from sd_core.runtime.erasure.requests import keyed_hash
from sd_core.runtime.erasure.words import (
    erase_from_outbox,
    eraser_for,
    pattern_for,
    prose_of,
    replace_entry,
)
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.erasures import ErasePlayer


class Runner(Protocol):
    """The step runner, which is a layer above."""

    @property
    def registry(self) -> Registry: ...

    def act(self, campaign: str, act: Callable[[Step], object]) -> None: ...


def erase_player(store: Store, runner: Runner, job: ErasePlayer) -> Iterator[None]:
    history, own = store.history, list[Entry]()
    for batch in batches(history.ids(job.campaign, author=job.player)):
        own += filter(None, map(history.entry, batch))
        yield
    truths = (text for e in own if e.kind == "TruthRecorded" for text in passages_of(e))
    pages = (e.fields["truth"] or "" for e in own if e.kind == "DiaryWritten")
    eraser = replace(
        eraser_for(runner.registry, own, [*truths, *pages]),
        names=keys_of(job.names),
        accounts=frozenset(job.accounts),
    )
    with store.transaction(durable=False):
        with suppress(DamagedCampaign):
            eraser = _from_the_campaign(store, runner, job, eraser)
        # They hold the game as it was, with the player in it.
        history.drop_points(job.campaign)
        _from_the_outbox(store, job, eraser, own)
        store.erasures.trace(job.campaign, pattern_for(eraser.kept_by_rules, job.names))
    yield
    theirs = {entry.id for entry in own}
    for batch in batches(sorted(history.ids(job.campaign), key=theirs.__contains__)):
        with store.transaction(durable=False):
            for entry in filter(None, map(history.entry, batch)):
                replace_entry(store, entry, _without(job.player, eraser, entry))
        yield


def _without(player: int, eraser: Eraser, entry: Entry) -> Entry | None:
    # The id of a private chat is that of its account.
    if entry.source.partition(" ")[0] in eraser.accounts:
        entry = replace(entry, source="")
    return eraser.own_entry(entry) if entry.author == player else eraser.entry(entry)


def _from_the_campaign(store: Store, runner: Runner, job: ErasePlayer, eraser: Eraser) -> Eraser:
    """Returns an eraser that knows the survivors' new names, and spares the names of others."""
    if not (stored := store.campaigns.load(job.campaign)):
        return eraser
    campaign, registry = stored.campaign, runner.registry
    player = campaign.player(job.player)
    if not player.is_forgotten:
        eraser.campaign(campaign)
        _free_the_survivors(campaign, job, registry.languages[""].template("join.nameless", ()))
        barred = tuple(keyed_hash(store, each) for each in job.accounts if player.kicked)
        campaign.players[job.player - 1] = Player(
            id=job.player,
            account=f"{FORGOTTEN}{job.player}",
            name="?",
            away=True,
            gone=True,
            kicked=player.kicked,
            barred=barred,
        )
        deadlines.save(store, registry, stored)
        runner.act(job.campaign, lambda step: vacate(step, step.campaign.player(job.player)))
        for room in store.rooms.addresses_of(job.campaign):
            store.outbox.refresh_board(room, urgent=True)
    others = [each.name for each in campaign.players] + [each.name for each in campaign.survivors]
    return replace(
        eraser,
        present=registry.of(campaign, store.own_rules.text).present,
        names=eraser.names - keys_of(others),
        renamed={s.id: s.name for s in campaign.survivors if s.id in job.survivors},
    )


def _free_the_survivors(campaign: Campaign, job: ErasePlayer, nameless: str) -> None:
    for survivor in campaign.survivors:
        if survivor.player == job.player:
            survivor.player = None
        if survivor.id in job.survivors and survivor.name in job.names:
            taken = {name_key(each.name) for each in campaign.survivors}
            numbered = (f"{nameless} {number}" for number in count(survivor.id))
            survivor.name = next(name for name in numbered if name_key(name) not in taken)
        if survivor.id in job.survivors:
            survivor.first_name = ""


def _from_the_outbox(store: Store, job: ErasePlayer, eraser: Eraser, own: list[Entry]) -> None:
    sources = {entry.source for entry in own} - {""}
    waiting = store.outbox.mentioning(job.campaign)
    store.outbox.drop([each.id for each in waiting if each.item.source in sources])
    prose = (text for entry in own for text in prose_of(entry))
    erase_from_outbox(store, job.campaign, eraser, [*eraser.passages, *prose])
