"""Erases some words from every place in a campaign that holds or repeats them."""

import re
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from sd_core.api import Campaign, Entry, plain
from sd_core.api.model import Truth
from sd_core.api.words import texts_in
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.erasure.eraser import Eraser, keys_of, passages_of
from sd_core.runtime.store import Store

_DISTINCT, _ENOUGH = 12, 40
"""A shorter passage may be part of any text by chance, and this much of a long one is enough."""


def erase_words(
    store: Store,
    registry: Registry,
    campaign: Campaign,
    entries: Sequence[Entry],
    truths: Sequence[Truth],
) -> None:
    """The caller holds the transaction, and then saves the campaign."""
    history, numbers = store.history, {truth.number for truth in truths}
    recorded = history.entries(campaign.id, ["TruthRecorded"], rolled=False) if truths else ()
    records = [entry for entry in recorded if entry.fields["number"] in numbers]
    wordings = [truth.text for truth in truths] + [t for e in records for t in passages_of(e)]
    eraser = eraser_for(registry, [*entries, *records], wordings)
    for entry in (*entries, *records):
        replace_entry(store, entry, eraser.own_entry(entry))
    for passage in eraser.passages:
        for entry in history.entries_with(campaign.id, max(passage.split(), key=len)):
            replace_entry(store, entry, eraser.entry(entry))
    eraser.campaign(campaign)
    for point in history.undo_points(campaign.id):
        if (erased := eraser.point(point)) != point:
            history.keep(campaign.id, erased)
    everything = [*eraser.passages, *(text for entry in entries for text in prose_of(entry))]
    erase_from_outbox(store, campaign.id, eraser, everything)
    store.erasures.trace(campaign.id, pattern_for(everything))


def eraser_for(registry: Registry, entries: Sequence[Entry], truths: Iterable[str]) -> Eraser:
    """A risk's description is never kept by a rule, and one word of it could be a keyword."""
    truths = keys_of(truths)
    others = (text for entry in entries if entry.kind != "RiskTaken" for text in passages_of(entry))
    return Eraser(
        present=registry.present,
        passages=truths | keys_of(text for entry in entries for text in passages_of(entry)),
        kept_by_rules=truths | keys_of(others),
        truths=truths,
    )


def replace_entry(store: Store, old: Entry, new: Entry | None) -> None:
    if new != old:
        store.history.erase_typed(old.source)
    if not new:
        store.history.erase(old)
    elif new != old:
        store.history.rewrite(new)


def prose_of(entry: Entry) -> list[str]:
    if entry.kind in ("Whispered", "Noted"):
        return list(texts_in(entry.retold))
    return [text] if entry.author and (text := entry.fields.get("text")) else []


def erase_from_outbox(store: Store, campaign: str, eraser: Eraser, passages: Iterable[str]) -> None:
    """A message that waits is text already. One that quotes the words is not sent at all."""
    starts = {key[:_ENOUGH] for key in keys_of(passages) if len(key) >= _DISTINCT}
    for waiting in store.outbox.mentioning(campaign):
        item = waiting.item
        shown = " ".join(plain(item.text).split())
        if any(start in shown for start in starts):
            store.outbox.drop([waiting.id])
        elif eraser.accounts:
            waiting.item = item = replace(item, text=eraser.text(item.text))
            if re.search(pattern_for([], [*eraser.names, *eraser.accounts]), as_stored(item)):
                waiting.item = replace(item, **{k: v for k, v in _UNADDRESSED if hasattr(item, k)})
            store.outbox.rewrite(waiting)


_UNADDRESSED: list[tuple[str, object]] = [
    ("buttons", []),
    ("common", 0),
    ("invite", ""),
    ("warn", ""),
    ("source", ""),
]


def pattern_for(passages: Iterable[str], names: Iterable[str] = ()) -> str:
    """Finds these in stored JSON. A short passage counts only at the end of a value."""
    found = [rf"(?<!\w){_escaped(name)}(?!\w)" for name in names]
    for key in keys_of(passages):
        is_short = len(key) < _DISTINCT
        found.append(
            rf'(?<=[" ]){_escaped(key)}[.!]?"(?!:)' if is_short else _escaped(key[:_ENOUGH])
        )
    return "|".join(found) or "(?!)"


def as_stored(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _escaped(text: str) -> str:
    return re.escape(as_stored(text)[1:-1])
