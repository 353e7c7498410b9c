"""Erases the rules and decks that one person added in the chat, and all that those have said."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from sd_core.api import Campaign, Entry, Words
from sd_core.api.words import WRITTEN, Phrase, Series, Term, pieces_of
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.erasure.eraser import Eraser, keys_of
from sd_core.runtime.erasure.jobs import batches, campaigns_naming
from sd_core.runtime.erasure.words import erase_from_outbox, replace_entry
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.erasures import EraseRules

_ADDING = ("own.added", "own.replaced")
_WITH_CHOICES = r'"(?:buttons|options)":'
"""Finds the offers, and the messages that have buttons. Their labels are text already."""


def erase_rules(store: Store, shared: Registry, job: EraseRules) -> Iterator[None]:
    """A room's later campaigns inherit its rules, so these may be where the person never was."""
    campaigns = set(job.seats)
    for found in campaigns_naming(store, job.accounts[0]):
        campaigns.update(found)
        yield
    for campaign in sorted(campaigns):
        with suppress(DamagedCampaign):
            yield from _erase_from(store, shared, job, campaign)


def _erase_from(store: Store, shared: Registry, job: EraseRules, campaign: str) -> Iterator[None]:
    history, player = store.history, job.seats.get(campaign)
    found = (entry for key in _ADDING if player for entry in history.entries_with(campaign, key))
    additions = [entry for entry in found if entry.actor == player and _adds_a_rule(entry)]
    yield
    if not (stored := store.campaigns.load(campaign)):
        return
    if not additions and not _theirs(stored.campaign, job):
        return
    said = _WhatTheySaid(store, shared, stored.campaign, job, additions)
    # These go last, since after a kill they show that there was a rule.
    done, last = 0, {entry.id for entry in additions}
    # The game goes on meanwhile, and their rules may say more.
    while numbers := [each for each in history.ids(campaign) if each > done]:
        for batch in batches(numbers):
            with store.transaction(durable=False):
                for entry in filter(None, map(history.entry, set(batch) - last)):
                    said.erase_from(entry)
            yield
        done = numbers[-1]
    with store.transaction(durable=False):
        for entry in filter(None, map(history.entry, last)):
            said.erase_from(entry)
        if stored := store.campaigns.load(campaign):
            said.eraser.campaign(stored.campaign)
            stored.campaign = _without(stored.campaign, _theirs(stored.campaign, job))
            deadlines.save(store, shared, stored)
        history.drop_points(campaign)
        store.own_rules.drop_unused(campaign)
        store.erasures.trace(campaign, _WITH_CHOICES)


class _WhatTheySaid:
    """A rule that has been removed has no author any more, so it counts as one of theirs."""

    def __init__(
        self,
        store: Store,
        shared: Registry,
        campaign: Campaign,
        job: EraseRules,
        additions: list[Entry],
    ) -> None:
        self._store, self._campaign = store, campaign.id
        theirs = _theirs(campaign, job)
        # A deck's phrases are found only while it is on.
        all_on = replace(campaign, rules=[*campaign.rules, *campaign.own_rules])
        self._left = shared.of(_without(all_on, theirs), store.own_rules.text)
        installed = shared.of(all_on, store.own_rules.text).installed
        rules = [installed[name] for name in theirs if name in installed]
        about = [*(rule.about for rule in rules), *(each.retold for each in additions)]
        titles = {key for words in about for key in _keys_in(words) if key.startswith(WRITTEN)}
        self._texts = titles | {key for rule in rules for key in rule.wording}
        # A campaign with no title takes that of its story.
        passages = keys_of(key.removeprefix(WRITTEN) for key in titles)
        self.eraser = Eraser(present=self._left.present, passages=passages, kept_by_rules=passages)

    def erase_from(self, entry: Entry) -> None:
        if not entry.words:
            return
        words = Series(entry.words)
        names_one = any(
            isinstance(each, Term) and each.kind == "rule" and each.word not in self._left.installed
            for each in pieces_of(words)
        )
        keys = {
            key
            for key in _keys_in(words)
            if (names_one or key in self._texts if key.startswith(WRITTEN) else self._is_lost(key))
        }
        erased = replace(self.eraser, phrases=keys).entry(entry)
        if erased != entry:
            replace_entry(self._store, entry, erased)
            gone = {*entry.result, *entry.detail} - {*erased.result, *erased.detail}
            erase_from_outbox(self._store, self._campaign, self.eraser, (s.text for s in gone))

    def _is_lost(self, key: str) -> bool:
        """The keys of what is added in the chat start with its kind, as in `deck.fog.intro`."""
        if key.partition(".")[0] not in self._left.forms:
            return False
        try:
            self._left.present(Phrase(key))
        except KeyError:
            return True
        return False


def _theirs(campaign: Campaign, job: EraseRules) -> set[str]:
    return {name for name, rule in campaign.own_rules.items() if rule.author in job.accounts}


def _without(campaign: Campaign, rules: set[str]) -> Campaign:
    own = {name: rule for name, rule in campaign.own_rules.items() if name not in rules}
    return replace(campaign, own_rules=own, rules=[n for n in campaign.rules if n not in rules])


def _adds_a_rule(entry: Entry) -> bool:
    return any(key in _ADDING for key in _keys_in(entry.retold))


def _keys_in(words: Words) -> Iterator[str]:
    return (each.key for each in pieces_of(words) if isinstance(each, Phrase))
