"""A page that was too short to earn is a draft, which a longer one may take the place of."""

import re

from sd_core.api import DiaryWritten, Entry, Report, Step, Survivor, phrase
from sd_core.api.events import Notice
from sd_core.api.settings import DIARY_WORDS
from sd_core.rules.writing.sealed import SealedPage

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}][^\s{_UNSPACED}]*"
"""Its ranges are slow to compile, so start-up leaves that to the first page."""
_AT_ONCE = 3600
_PAGES = (DiaryWritten.__name__, SealedPage.__name__)


def count_words(text: str) -> int:
    return len(re.findall(_WORD, text))


def draft_before(step: Step, survivor: Survivor) -> list[Entry]:
    """The entries of a draft that is the latest thing in the game, and as secret as this step."""
    latest = next(step.history(), None)
    if not latest or step.now - latest.at > _AT_ONCE:
        return []
    entries = draft_in(step, latest.source)
    is_theirs = entries and entries[0].fields["survivor"] == survivor.id
    return entries if is_theirs and entries[0].audience.public != step.private else []


def draft_in(step: Step, source: str) -> list[Entry]:
    """That message's entries, if it is a draft. The first has its words."""
    pages = [each for each in step.entries_from(source) if each.kind in _PAGES and not each.void]
    is_short = pages and count_words(pages[0].fields["text"]) < step.setting(DIARY_WORDS)
    return pages if is_short and not pages[0].fields["truth"] else []


def discard(step: Step, draft: list[Entry]) -> None:
    """It is not erased as `/strike` would, since the new page may repeat its words."""
    for entry in draft:
        step.rewrite(entry, Notice(aside=True), Report(phrase("diary.draft")))
