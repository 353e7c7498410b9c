"""The campaign as a book: `book` lays it out, and `page` and `markdown` write it down.

It is made of the campaign's public state and the entries that it is handed, and of nothing else:
no slot, step number or time of day, any of which could give a secret away.
"""

from collections.abc import Sequence

from sd_core.api import Campaign, Entry, load_wording
from sd_core.engine.presenter import Presenter
from sd_core.story.book import Editor
from sd_core.story.markdown import as_markdown

WORDING = load_wording(__file__)


def write_story(
    campaign: Campaign, entries: Sequence[Entry], present: Presenter, *, html: bool
) -> str:
    """`entries` are those that a room may read, oldest first."""
    book = Editor(campaign, present).book(entries)
    if not html:
        return as_markdown(book)
    # Jinja is slow to import, and most runs never need it.
    from sd_core.story.page import as_page

    return as_page(book)
