"""The campaign as a book: `book` lays it out, and `page` and `markdown` write it down.

It is made of the campaign's public state and the entries that it is handed, and of nothing else:
no slot, step number or time of day, any of which could give a secret away.
"""

from collections.abc import Sequence

from sd_core.api import Campaign, Entry, load_wording
from sd_core.engine.presenter import Presenter

WORDING = load_wording(__file__)


def write_story(
    campaign: Campaign, entries: Sequence[Entry], present: Presenter, *, html: bool
) -> str:
    """`entries` are those that a room may read, oldest first."""
    # These are slow to import, and most runs never need them.
    from sd_core.story.book import Editor
    from sd_core.story.markdown import as_markdown
    from sd_core.story.page import as_page

    book = Editor(campaign, present).book(entries)
    return as_page(book) if html else as_markdown(book)
