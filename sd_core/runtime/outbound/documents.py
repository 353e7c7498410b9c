"""Makes a rule's file. It opens its own connection to the store, so that any thread may call it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sd_core.api import Chronicle
from sd_core.engine.registry import Registry
from sd_core.ports import File, Problem
from sd_core.runtime.store import Store


def make_file(
    data_dir: Path,
    registry: Registry,
    campaign_id: str,
    name: str,
    options: Sequence[str] = (),
    language: str = "",
) -> File:
    """It leaves out what was undone, and the secrets that are not yet revealed."""
    with closing(Store(data_dir)) as store:
        store.sql("BEGIN")
        if not (stored := store.campaigns.load(campaign_id)):
            raise Problem(
                f'There is no campaign "{campaign_id}". `shotgun-diaries campaigns` lists them.'
            )
        campaign = stored.campaign
        entries = [
            entry
            for _, entry in store.history.everything(campaign_id)
            if not entry.void and entry.audience.admits(None, campaign)
        ]
    present, rules = registry.languages[language].present, registry.rulebook(campaign.rules)
    settings = {key: rules.value(setting, campaign) for key, setting in rules.settings.items()}
    chronicle = Chronicle(
        campaign, entries, lambda words: present(words, campaign), options, settings
    )
    document = registry.files[name](chronicle)
    return File("file", document.name, document.media_type, document.content)
