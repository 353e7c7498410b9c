"""What each survivor did, gathered from the history for the book's last page."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import convert

from sd_core.api import Entry, Outcome, Words, brief, covered, phrase
from sd_core.api.words import formatted
from sd_core.text.spans import Span, Text, excerpt, plain

_LONGEST_QUOTE = 160
_MADE_IT = (Outcome.SUCCESS, Outcome.FEAR)


@dataclass
class Deeds:
    """Those of one survivor."""

    first_day: int = 1
    last_day: int = 1
    """That of the latest entry about them."""
    risks: int = 0
    made: int = 0
    pages: int = 0
    boldest: Entry | None = None
    """Of the risks that were described and came off, the one with the fewest dice."""
    last_words: Entry | None = None

    def add(self, entry: Entry) -> None:
        fields, self.last_day = entry.fields, entry.tally.day
        if entry.kind == "Joined":
            self.first_day = entry.tally.day
        elif entry.kind == "RiskTaken" and fields["faces"]:
            self.risks += 1
            self.made += (made_it := fields["outcome"] in _MADE_IT)
            is_bolder = not self.boldest or len(fields["faces"]) <= _dice(self.boldest)
            if made_it and fields["description"] and is_bolder:
                self.boldest = entry
        elif entry.kind in ("Said", "DiaryWritten", "SealedPage"):
            self.pages += entry.kind == "DiaryWritten"
            self.last_words = entry if fields["text"] else self.last_words

    def told(self, first_day: int, last_day: int) -> Iterator[Words]:
        """A sentence for each. `first_day` is that of the story."""
        yield phrase("book.did.days", days=max(last_day - max(self.first_day, first_day) + 1, 1))
        if self.made:
            yield phrase("book.did.risks", risks=self.risks, made=self.made)
        elif self.risks:
            yield phrase("book.did.in_vain", risks=self.risks)
        if self.pages:
            yield phrase("book.did.pages", pages=self.pages)
        if entry := self.boldest:
            deed = covered(entry.fields["description"], entry.spoilers)
            yield phrase("book.did.boldest", day=entry.tally.day, deed=brief(deed, _LONGEST_QUOTE))

    def parting(self) -> Words:
        """The last line that they spoke or wrote."""
        if not (entry := self.last_words):
            return ""
        text = words_of(entry)
        before, _, last = plain(text).rpartition("\n")
        # A page often ends in the line that marks its truth.
        if before.strip() and (truth := entry.fields.get("truth")) and truth in last:
            text = excerpt(text, 0, len(before.rstrip()))
        return brief(formatted(excerpt(text, plain(text).rfind("\n") + 1)), _LONGEST_QUOTE)


def words_of(entry: Entry) -> Text:
    """Those of a speech, a narration or a page, with their styles."""
    return convert(entry.fields.get("formatted", ()), Text) or (Span(entry.fields["text"]),)


def _dice(risk: Entry) -> int:
    return len(risk.fields["faces"])
