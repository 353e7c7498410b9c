"""Tells people of words that have waited in vain."""

from msgspec.structs import replace

from sd_core.api import Campaign, Entry, brief, phrase
from sd_core.api.events import Whispered
from sd_core.api.words import formatted
from sd_core.engine.installed.registry import Registry
from sd_core.ports import Message
from sd_core.runtime.outbound.render import notify
from sd_core.runtime.store import Store
from sd_core.runtime.store.waiting import WaitingCommand

_LONGEST_QUOTE = 60


def tell_of_expiry(store: Store, registry: Registry, waiting: WaitingCommand) -> None:
    """A button holds no words, so nothing is said of one."""
    if isinstance(said := waiting.said, Message):
        quote = brief(formatted(said.text), _LONGEST_QUOTE)
        notify(store, registry, said.sender.id, phrase("game.expired", text=quote))


def prune(store: Store, registry: Registry) -> None:
    """Prunes the store. A whisper that could not be delivered is kept for its reader's recap."""
    for address, item in store.prune(store.clock.now()):
        for stored in store.campaigns.readable([item.campaign] if item.source else []):
            for entry in store.history.entries_from(item.campaign, item.source):
                if entry.kind == Whispered.__name__:
                    _report_whisper(store, registry, stored.campaign, entry, address)


def _report_whisper(
    store: Store, registry: Registry, campaign: Campaign, entry: Entry, address: str
) -> None:
    home = store.people.home_of(address)
    reader, accounts = campaign.player_with(home), store.people.accounts_of(home)
    was_delivered = not all(store.rooms.is_closed(account.id) for account in accounts)
    missed = set(entry.event(Whispered).missed)
    if not reader or reader.id == entry.actor or was_delivered or reader.id in missed:
        return
    store.history.rewrite(replace(entry, fields={"missed": sorted({*missed, reader.id})}))
    words = phrase("whisper.missed", player=reader, text=brief(entry.retold, _LONGEST_QUOTE * 2))
    if not (writer := campaign.player(entry.actor or 0)).is_forgotten:
        for account in store.people.accounts_of(writer.account):
            notify(store, registry, account.id, words)
