"""Forgets a campaign or a person. What is quick goes at once, and jobs are stored for the rest.

The caller holds the transaction.
"""

import hmac
from collections.abc import Iterable, Sequence

from sd_core.api import Campaign, Player
from sd_core.api.reading.reader import name_key
from sd_core.ports import Account
from sd_core.rules.survivors.veterans import rescued_from
from sd_core.runtime.store import Store
from sd_core.runtime.store.erasures import (
    EraseChats,
    EraseHistory,
    ErasePlayer,
    EraseRules,
    EraseVeterans,
)
from sd_core.runtime.store.messages import Form
from sd_core.runtime.system.keys import new_key

_KEY = "kick key"
_TIME_FOR_THE_LAST_REPLY = 600
_BY_ADDRESS = ("messages", "held", "closed", "questions", "waiting", "latest_choices", "languages")


def forget_campaign(store: Store, campaign: str) -> None:
    """With it go its rooms, and the people who play nowhere else. A damaged one goes too."""
    sql, people = store.sql, store.people
    homes = sql.column("SELECT account FROM members WHERE campaign = ?", campaign)
    rooms = [room for room in store.rooms.addresses_of(campaign) if not people.is_account(room)]
    for veteran in rescued_from(state) if (state := _load(store, campaign)) else ():
        store.erasures.add(EraseVeterans(veteran.account, [veteran.name]))
    store.erasures.add(EraseHistory(campaign))
    store.erasures.trace(campaign)
    store.outbox.drop([waiting.id for waiting in store.outbox.mentioning(campaign)])
    for table in ("members", "presence", "rooms", "undo_points"):
        sql(f"DELETE FROM {table} WHERE campaign = ?", campaign)
    sql("DELETE FROM codes WHERE subject = ?", campaign)
    sql("DELETE FROM campaigns WHERE id = ?", campaign)
    for room in rooms:
        forget_address(store, room)
    for home in homes:
        if people.campaigns_of(home, most=1):
            sql("UPDATE accounts SET chosen = NULL WHERE home = ? AND chosen = ?", home, campaign)
            sql("UPDATE languages SET room = '' WHERE address = ? AND room NOT IN"
                " (SELECT id FROM rooms)", home)  # fmt: skip
        else:
            _forget_accounts(store, people.accounts_of(home))


def forget_person(store: Store, home: str) -> None:
    accounts = store.people.accounts_of(home)
    ids = [account.id for account in accounts]
    _drop_waiting_talk(store, ids)
    seats = store.people.seats_of(home)
    store.erasures.add(EraseRules(ids, seats))
    for campaign, number in seats.items():
        state = _load(store, campaign)
        if state and state.solo:
            forget_campaign(store, campaign)
            continue
        names = _names(accounts, state.player(number) if state else None)
        survivors = _namesakes(state, number, names) if state else {}
        names += [name for each in survivors.values() for name in each]
        store.erasures.add(ErasePlayer(campaign, number, ids, names, list(survivors)))
        for account in ids:
            query = "DELETE FROM presence WHERE campaign = ? AND account = ?"
            store.sql(query, campaign, account)
    store.sql("DELETE FROM members WHERE account = ?", home)
    _forget_accounts(store, accounts)
    store.erasures.add(EraseVeterans(home))
    for account in ids:
        store.erasures.trace(account)
    store.erasures.add(EraseChats(ids, store.clock.now() + _TIME_FOR_THE_LAST_REPLY))


def forget_address(store: Store, address: str) -> None:
    store.outbox.drop_at(address)
    for table in _BY_ADDRESS:
        store.sql(f"DELETE FROM {table} WHERE address = ?", address)
    store.sql("DELETE FROM adapter_state WHERE substr(key, -length(?1)) = ?1", address)


def keyed_hash(store: Store, account: str) -> str:
    """Recognises an account that comes back, and cannot be compared with another bot's."""
    if not (key := store.recall("", _KEY)):
        store.remember("", {_KEY: (key := new_key() + new_key())})
    return hmac.new(key.encode(), account.encode(), "sha256").hexdigest()


def _forget_accounts(store: Store, accounts: Iterable[Account]) -> None:
    for account in accounts:
        forget_address(store, account.id)
        for table, column in {
            "accounts": "id",
            "rooms": "id",
            "codes": "subject",
            "held": "sender",
            "questions": "account",
            "waiting": "account",
        }.items():
            store.sql(f"DELETE FROM {table} WHERE {column} = ?", account.id)


def _drop_waiting_talk(store: Store, accounts: Sequence[str]) -> None:
    for key, number in store.sql("SELECT key, id FROM outbox").fetchall():
        originals = (each for each in store.messages.copies(key) if each.form is Form.ORIGINAL)
        if any(original.author in accounts for original in originals):
            store.outbox.drop([number])


def _load(store: Store, campaign: str) -> Campaign | None:
    return next((stored.campaign for stored in store.campaigns.readable([campaign])), None)


def _names(accounts: Iterable[Account], player: Player | None) -> list[str]:
    names = [name for account in accounts for name in (account.name, account.handle)]
    names += (player.name, player.handle, *player.earlier_names) if player else ()
    return list(dict.fromkeys(filter(None, names)))


def _namesakes(campaign: Campaign, player: int, names: Iterable[str]) -> dict[int, list[str]]:
    """Their survivors who have a word of their own name, each with the names that it has had."""
    words = {word.lstrip("@") for name in names for word in name_key(name) if not word.isdigit()}
    own = {
        each.id: [name for name in (each.name, each.first_name) if words & set(name_key(name))]
        for each in campaign.survivors
        if each.player == player
    }
    return {survivor: found for survivor, found in own.items() if found}
