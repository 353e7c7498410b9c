"""Truths as they stand now. `/fix truth` may have changed one since the history recorded it."""

import re
from collections.abc import Callable

from sd_core.api.history import Entry
from sd_core.api.model import Campaign, Truth
from sd_core.api.words import Words, phrase
from sd_core.text.spans import PLAIN, Span, Style

STOPS = ".!?…。！？"
_LABEL = re.compile(
    rf"(?:^|(?<=[{STOPS}])) {{0,9}}"
    rf"(?P<label>(?P<word>[^\n:：{STOPS}]{{1,40}})[:：](?:[*_]+(?=\s|$))?\s*)",
    re.M,
)


def truth_label(page: str, means: Callable[[str, str], bool]) -> tuple[int, int] | None:
    """Where `truth:` starts a line or a sentence, up to the words that follow it."""
    labels = (each for each in _LABEL.finditer(page) if means(each["word"], "truth"))
    return next((each.span("label") for each in labels), None)


def shown(truth: Truth) -> Span:
    return Span(truth.text, frozenset({Style.SPOILER}) if truth.spoiler else PLAIN)


def with_author(truth: Truth, campaign: Campaign) -> Words:
    author = campaign.survivor(truth.author)
    return phrase("truth.recorded", number=truth.number, name=author, text=shown(truth))


def truth_of(entry: Entry, campaign: Campaign) -> Truth | None:
    """The truth that a `TruthRecorded` entry is about, or None if it was removed."""
    return next((each for each in campaign.truths if each.number == entry.fields["number"]), None)


def retold_now(entry: Entry, campaign: Campaign) -> Words:
    """`Entry.retold`, but a truth has its current words. A removed truth has none."""
    if entry.kind != "TruthRecorded":
        return entry.retold
    return with_author(truth, campaign) if (truth := truth_of(entry, campaign)) else ""
