"""Reads a campaign's story from the store, on a connection of its own so that any thread may."""

from contextlib import closing
from pathlib import Path

from sd_core.engine.library import Library
from sd_core.ports import File, Problem
from sd_core.runtime.store import Store
from sd_core.story import write_story


def story_file(data_dir: Path, library: Library, campaign_id: str, *, html: bool = True) -> File:
    """As a room may read it: nothing undone, and no secret that is not out."""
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
    content = write_story(campaign, entries, library.present, html=html).encode()
    extension, media_type = ("html", "text/html") if html else ("md", "text/markdown")
    return File("file", f"shotgun-diaries-{campaign_id}.{extension}", media_type, content)
