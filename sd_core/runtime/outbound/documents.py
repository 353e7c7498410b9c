"""Makes a rule's file. It opens its own connection to the store, so any process may call it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import msgpack

from sd_core.api import Campaign, Chronicle, Entry
from sd_core.engine.commands.own_rules import TRIAL
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.access import as_last_seen
from sd_core.ports import File, Text
from sd_core.runtime.outbound.spooled_entries import SpooledEntries
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import no_such
from sd_core.runtime.store.outbox_items import Item, QueuedFile
from sd_core.runtime.system import watchdog
from sd_core.runtime.system.processes import in_process
from sd_core.simulation.trial import trial

_LONGEST = {"story": 60, TRIAL: 300}
"""Seconds. Other files get the time of a step."""


async def make_file_in_process(data_dir: Path, registry: Registry, item: QueuedFile) -> File:
    """For the running bot, whose other rooms play on meanwhile."""

    def make() -> bytes:
        return msgpack.encode(make_file(data_dir, registry, item))

    seconds = _LONGEST.get(item.name, watchdog.LONGEST_STEP)
    made = await in_process(make, seconds, data_dir, capped=item.name == TRIAL)
    return msgpack.decode(made, type=File)


def is_a_message(item: Item) -> bool:
    """A trial is made as a file is, but what comes of it is told."""
    return isinstance(item, QueuedFile) and item.name == TRIAL


def message_in(file: File) -> Text:
    text: Text = msgpack.decode(file.content, type=Text)
    return text


def make_file(data_dir: Path, registry: Registry, item: QueuedFile) -> File:
    """It leaves out what was undone, and the secrets that are not yet revealed."""
    with closing(Store(data_dir)) as store, TemporaryFile(dir=data_dir) as spool:
        store.sql("BEGIN")
        campaign, readable = _as_read_by(store, item.campaign, item.reader)
        registry = registry.of(campaign, store.own_rules.text)
        if item.name == TRIAL:
            return _tried(store, registry, campaign, item.options[0], item.language)
        entries = SpooledEntries(readable, spool)
        store.sql("COMMIT")
        present, rules = (
            registry.languages[item.language].present,
            registry.rulebook(campaign.rules),
        )
        settings = {key: rules.value(setting, campaign) for key, setting in rules.settings.items()}
        chronicle: Chronicle = Chronicle(
            campaign,
            entries,
            lambda words: present(words, campaign),
            item.options,
            settings,
            lambda picture: store.pictures.content(campaign.id, picture.id),
            next((room.name for room in store.rooms.of(campaign.id) if not campaign.solo), ""),
            sections=lambda: rules.hook.book_section(chronicle=chronicle)[::-1],
            means=registry.languages.means,
        )
        document = registry.files[item.name](chronicle)
    return File("file", document.name, document.media_type, document.content)


def _tried(store: Store, registry: Registry, campaign: Campaign, rule: str, language: str) -> File:
    texts = {r.id: store.own_rules.text(campaign.id, r.id) for r in campaign.own_rules.values()}
    store.sql("COMMIT")
    words = trial(registry, campaign, lambda _, text: texts[text], rule)
    return File("file", TRIAL, "", msgpack.encode(registry.languages[language].present(words)))


def _as_read_by(store: Store, campaign_id: str, reader: int) -> tuple[Campaign, Iterator[Entry]]:
    """`reader` is 0, or a player for whom the story may end where they went out."""
    if not (stored := store.campaigns.load(campaign_id)):
        raise no_such(campaign_id)

    def history() -> Iterator[Entry]:
        return (entry for entry in store.history.everything(campaign_id) if not entry.void)

    campaign, entries = stored.campaign, history()
    if reader and (player := campaign.player(reader)).is_out:
        campaign = as_last_seen(campaign, player, history())
        entries = (entry for entry in entries if entry.step <= player.reads_until)
    return campaign, (entry for entry in entries if entry.audience.admits(None, campaign))
