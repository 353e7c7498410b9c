"""A reply that repeats someone's words follows them, when they are edited, deleted or struck."""

from hashlib import sha256

from sd_core.api import Campaign, DiaryWritten, Entry, Narrated, Words, joined, lines, phrase, story
from sd_core.api.words import as_part, formatted
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.dispatch import Result
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import QueuedDeletion, QueuedEdit
from sd_core.text.spans import Part, Span

_REPEATED = ("Said", "Narrated", "DiaryWritten", "Whispered")


def key_for(source: str) -> str:
    """That of the replies which repeat this message's words, so that they can be found again."""
    return sha256(source.encode()).hexdigest()[:24]


def retell(store: Store, registry: Registry, result: Result, edited: str) -> None:
    """`edited` is the source of the step's own message."""
    campaign = result.campaign
    for entry in result.rewritten:
        if entry.kind in _REPEATED and entry.author and edited and entry.source == edited:
            _edit(store, registry, campaign, entry)
    for source in {each.source for each in result.effects.erased if each.kind in _REPEATED} - {""}:
        key = key_for(source)
        # A copy may be on its way to a room just now.
        for address in _addresses(store, key) | {*store.rooms.addresses_of(campaign.id)}:
            text = Renderer(store, registry, address, campaign).text(phrase("relay.erased"))
            private = store.people.is_account(address)
            store.outbox.add(address, QueuedDeletion(key=key, text=text, private=private))


def _edit(store: Store, registry: Registry, campaign: Campaign, entry: Entry) -> None:
    key, words, rooms = key_for(entry.source), _told(entry), store.rooms.addresses_of(campaign.id)
    correction = phrase("relay.correction", author=campaign.player(entry.author or 0))
    for address in _addresses(store, key):
        reader = campaign.player_with(store.people.home_of(address))
        if address in rooms or (reader and not reader.is_out):
            text = Renderer(store, registry, address, campaign).text
            item = QueuedEdit(
                key=key,
                text=text(words),
                private=store.people.is_account(address),
                campaign=campaign.id,
                source=entry.source,
                fallback=text(joined([correction, words], "")),
            )
            store.outbox.add(address, item)


def _addresses(store: Store, key: str) -> set[str]:
    return {
        *(copy.address for copy in store.messages.copies(key)),
        *store.outbox.addresses_with(key),
    }


def _told(entry: Entry) -> Words:
    if entry.kind == Narrated.__name__:
        return story(entry.retold)
    page = entry.event(DiaryWritten) if entry.kind == DiaryWritten.__name__ else None
    body = formatted(page.formatted or (Span(page.text),)) if page else ""
    return lines(as_part(Part.RESULT, entry.retold), body, entry.retold_detail)
