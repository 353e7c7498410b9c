"""The campaign as a book."""

from collections.abc import Sequence

from sd_core.api import Campaign, Entry
from sd_core.engine.presenter import Presenter
from sd_core.text import plain


def write_story(
    campaign: Campaign, entries: Sequence[Entry], present: Presenter, *, html: bool
) -> str:
    return "\n".join(plain(entry.result) for entry in entries)
