"""Takes a campaign out of the store, and brings one in."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import islice, product
from time import monotonic, sleep

import msgspec

from sd_core.api import Call, Campaign
from sd_core.config.problem import Problem
from sd_core.engine.step.dispatch import perform
from sd_core.ports import Account, Message, Room
from sd_core.runtime.admin.exports import Export, Logged
from sd_core.runtime.admin.inspection import state_of
from sd_core.runtime.admin.slots import declared_slots, slot_flaws
from sd_core.runtime.erasure.jobs import erase_history
from sd_core.runtime.step.context import Loaded
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.campaigns import DamagedCampaign, StoredCampaign, no_such
from sd_core.runtime.store.codes import new_code
from sd_core.runtime.store.erasures import EraseHistory
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.watchdog import time_limit

_TRIED = ("status", "sheet", "panel", "recap", "odds", "risk")
"""Commands that each player of an imported campaign must be able to send."""
_ENTRIES_AT_ONCE = 100
_TURN, _LONGEST_IMPORT = 0.05, 86_400
"""Seconds."""


def take_out(store: Store, campaign: str) -> Export:
    """As it stood at one moment, even while the bot plays on."""
    store.sql("BEGIN")
    if not (stored := store.campaigns.load(campaign)):
        raise no_such(campaign)
    history = (Logged(each.step, each) for each in store.history.everything(campaign))
    points, pictures = store.history.undo_points(campaign), store.pictures.everything(campaign)
    own_rules = store.own_rules.everything(campaign)
    return Export(stored.campaign, stored.steps, history, points, pictures, own_rules)


def bring_in(runner: StepRunner, export: Export) -> str:
    """It arrives with no room, so its clock is stopped. Returns a code that links a room to it.

    Its history goes first, in short turns, so that a running bot does not wait. A stored job erases
    that again unless the last transaction, which adds the campaign, takes the job away.
    """
    store, campaign = runner.store, export.campaign
    sweep = _reserve(store, campaign.id)
    stored, code = StoredCampaign(campaign, export.steps), new_code()
    try:
        _in_turns(erase_history(store, campaign.id, sweep))
        _in_turns(_add_the_past(store, export, sweep))
        if flaw := next(_flaws_in_play(runner, Loaded(stored), export), None):
            raise Problem(f"Campaign {campaign.id} cannot be imported: {flaw}.")
        with _writing(store, sweep, durable=True):
            deadlines.save(store, runner.options.registry, stored)
            for point in export.undo_points:
                store.history.keep(campaign.id, point)
            for player in (each for each in campaign.players if not each.is_forgotten):
                _add_account(store, Account(player.account, player.name, player.handle))
            store.codes.add("link", code, campaign.id, store.clock.now())
            store.erasures.remove(sweep)
    except BaseException:
        _in_turns(erase_history(store, campaign.id, sweep))
        raise
    return code


def _reserve(store: Store, campaign: str) -> int:
    """Takes over from a `forget` or another import that is unfinished. Returns the job's number."""
    with store.transaction():
        if store.campaigns.has(campaign):
            raise Problem(
                f"Campaign {campaign} is already here, and was left as it is. "
                f"To replace it, first run `shotgun-diaries forget {campaign}`."
            )
        for number, job in store.erasures.pending():
            if isinstance(job, EraseHistory) and job.campaign == campaign:
                store.erasures.remove(number)
        return store.erasures.add(EraseHistory(campaign, store.clock.now() + _LONGEST_IMPORT))


@contextmanager
def _writing(store: Store, sweep: int, *, durable: bool = False) -> Iterator[None]:
    with store.transaction(durable=durable):
        if not store.erasures.has(sweep):
            raise Problem("Another import of this campaign has begun, so this one has stopped.")
        yield


def _add_the_past(store: Store, export: Export, sweep: int) -> Iterator[None]:
    campaign, history = export.campaign.id, iter(export.history)
    while batch := list(islice(history, _ENTRIES_AT_ONCE)):
        with _writing(store, sweep):
            for logged in batch:
                store.history.add(campaign, logged.step, [logged.entry])
        yield
    for table, contents in (store.pictures, export.pictures), (store.own_rules, export.own_rules):
        for content in contents:
            with _writing(store, sweep):
                table.add(campaign, content)
            yield


def _in_turns(work: Iterator[None]) -> None:
    """SQLite does not queue its writers. One that waits must find the file free when it looks."""
    start = monotonic()
    for _ in work:
        if monotonic() - start > _TURN:
            sleep(_TURN)
            start = monotonic()


def _flaws_in_play(runner: StepRunner, loaded: Loaded, export: Export) -> Iterator[str]:
    """Tries the campaign with the installed rules. The commands run on a copy."""
    slots = declared_slots(runner.options.registry)
    yield from slot_flaws(slots, export.campaign)
    for index, point in enumerate(export.undo_points):
        earlier = msgspec.json.decode(point.before, type=Campaign)
        yield from (f"in moments[{index}], {flaw}" for flaw in slot_flaws(slots, earlier))
    try:
        state_of(runner, loaded)
    except DamagedCampaign as error:
        yield f"its rules cannot read it ({error.__cause__})"
    for player, name in product(export.campaign.players, _TRIED):
        sender, room = Account(player.account, player.name), Room("import:trial", "")
        said = Message(id="", ref="", sender=sender, room=room, text=())
        copy = deepcopy(export.campaign)
        context = runner.context(Loaded(StoredCampaign(copy, export.steps)), said)
        with time_limit():
            result = perform(context, copy, Call(name, ""), addressed=True, anonymous=False)
        if result.error:
            yield f"its rules fail at /{name} ({result.error!r})"


def _add_account(store: Store, account: Account) -> None:
    """A known account stays as it is, because the file's copy is older."""
    if not store.people.known(account.id):
        taken = store.people.with_handle(account.handle, platform_of(account.id))
        store.people.meet(Account(account.id, account.name, "" if taken else account.handle))
