"""Does the stored jobs. Each yields between its transactions, so that the games can go on.

After a kill a job starts again from the top, so it erases last what it needs to find the rest.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from sd_core.rules.survivors.veterans import drop_veterans
from sd_core.runtime.erasure.eraser import with_snapshots
from sd_core.runtime.erasure.requests import forget_address
from sd_core.runtime.erasure.words import as_stored, pattern_for
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.damage import read_or_skip
from sd_core.runtime.store.erasures import EraseChats, EraseTraces, EraseVeterans

_ENTRIES_AT_ONCE, _ROWS_AT_ONCE, _CAMPAIGNS_AT_ONCE = 100, 2000, 200
_TRACES = (("offers", "number", "offer"), ("messages", "id", "copy"))


def erase_history(store: Store, campaign: str, job: int) -> Iterator[None]:
    """It ends early if an import of that campaign has taken the job away."""
    some = "DELETE FROM history WHERE id IN (SELECT id FROM history WHERE campaign = ? LIMIT ?)"
    while True:
        with store.transaction(durable=False):
            if not store.erasures.has(job):
                return
            if not store.sql(some, campaign, _ENTRIES_AT_ONCE).rowcount:
                for table in ("own_rules", "roll_counts"):
                    store.sql(f"DELETE FROM {table} WHERE campaign = ?", campaign)
                return
        yield


def erase_traces(store: Store, job: EraseTraces) -> Iterator[None]:
    key, pattern = as_stored(job.key)[1:-1], re.compile(job.pattern)
    # An id may be the start of a longer one, as `telegram:12` is of `telegram:123`.
    whole_key = re.compile(rf'"{re.escape(key)}[" ]')
    for (table, number, column), last in zip(
        _TRACES, (job.last_offer, job.last_message), strict=True
    ):
        first = store.sql.one(f"SELECT min({number}) FROM {table}") or 0
        condition = f"{number} BETWEEN ? AND ? AND instr({column}, ?)"
        query = f"SELECT {number}, CAST({column} AS BLOB) FROM {table} WHERE {condition}"
        for start in range(first, last + 1, _ROWS_AT_ONCE):
            rows = store.sql(query, start, min(start + _ROWS_AT_ONCE - 1, last), key).fetchall()
            with store.transaction(durable=False):
                for row, stored in rows:
                    text = read_or_skip(bytes.decode, stored, table, row)
                    if not text or (whole_key.search(text) and pattern.search(text)):
                        store.sql(f"DELETE FROM {table} WHERE {number} = ?", row)
            yield


def erase_veterans(store: Store, job: EraseVeterans) -> Iterator[None]:
    drop = partial(drop_veterans, account=job.account, names=job.names)
    for found in campaigns_naming(store, job.account):
        for campaign in found:
            with suppress(DamagedCampaign), store.transaction(durable=False):
                if (stored := store.campaigns.load(campaign)) and drop(stored.campaign):
                    store.campaigns.save(stored, due=stored.due, now=store.clock.now())
                    for point in store.history.undo_points(campaign):
                        store.history.keep(campaign, with_snapshots(point, drop))
                    if not stored.campaign.player_with(job.account):
                        store.erasures.trace(campaign, pattern_for([], [job.account]))
            yield
        yield


def campaigns_naming(store: Store, account: str) -> Iterator[list[str]]:
    """Searches a few campaigns at a time, and yields the ids of those that it finds there."""
    query = "SELECT id FROM campaigns WHERE rowid BETWEEN ? AND ? AND instr(document, ?)"
    last = store.sql.one("SELECT max(rowid) FROM campaigns") or 0
    for start in range(0, last + 1, _CAMPAIGNS_AT_ONCE):
        yield store.sql.column(query, start, start + _CAMPAIGNS_AT_ONCE - 1, as_stored(account))


def erase_chats(store: Store, job: EraseChats) -> Iterator[None]:
    """Someone who has come back since has a new chat, which stays."""
    with store.transaction(durable=False):
        for account in job.accounts:
            if not store.people.known(account):
                forget_address(store, account)
    yield


def batches(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    return (numbers[at : at + _ENTRIES_AT_ONCE] for at in range(0, len(numbers), _ENTRIES_AT_ONCE))
