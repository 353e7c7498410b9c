"""Shows diaries and truths. Each answer fits one message, and offers the rest."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sd_core.api import (
    Choice,
    DiaryWritten,
    Phase,
    Reader,
    Refusal,
    Step,
    Survivor,
    Text,
    Words,
    brief,
    joined,
    lines,
    named,
    phrase,
    plain,
)
from sd_core.api.model import Truth
from sd_core.api.moves.truths import shown
from sd_core.api.pictures import PICTURE_MARK
from sd_core.api.reading.acting import labelled
from sd_core.api.reading.reader import LONGEST_NAME
from sd_core.api.settings import DIARY_WORDS
from sd_core.api.words import formatted
from sd_core.rules.writing.sealed import SealedPage
from sd_core.text.spans import Span, Style, pages, split
from sd_core.text.spelling import read_number

_PAGES_IN_OVERVIEW, _LONGEST_EXCERPT = 5, 300
_TRUTHS_IN_A_LIST, _LONGEST_TRUTH = 12, 120
_PART_SIZE, _PART_MARKS = 3200, 80
"""Characters and styles. With its heading, a part fits one message on every platform."""
_DAY = (Span(" " * 60, frozenset({Style.BOLD, Style.ITALIC})),)
"""Stands for the label of a page, which is in the reader's language."""


class _Page(Struct, frozen=True):
    day: int
    text: Text
    """Empty if it is sealed to this reader."""
    sealed: bool

    def with_day(self, words: Words) -> Words:
        if not self.text:
            return phrase("sealed.closed", day=self.day)
        return phrase("sealed.opened" if self.sealed else "diary.page", day=self.day, text=words)


def show_overview(step: Step) -> None:
    """The start of the sender's latest pages, and the latest truths."""
    campaign = step.campaign
    starts: Words = ""
    choices = []
    if step.player and step.player.active:
        survivor = step.active()
        own = list(_pages(step, survivor))
        latest = own[:_PAGES_IN_OVERVIEW]
        starts = lines(
            phrase("diary.pages", name=survivor, count=len(own)),
            *(page.with_day(_start_of(page.text)) for page in latest[::-1]),
        )
        if campaign.phase is not Phase.OVER and not step.player.is_out:
            key = "sealed.how" if step.private else "diary.how"
            how = phrase(key, needed=step.setting(DIARY_WORDS))
            label = labelled(survivor) if step.acting else ""
            write = Choice(phrase("diary.write"), "/diary", step.player, asks=how, arguments=label)
            choices.append(write)
        if own != latest or any(len(plain(page.text)) > _LONGEST_EXCERPT for page in own):
            choices.append(Choice(phrase("diary.read_all"), "/diary", arguments=survivor))
    listing, earlier = _truths(step, 1)
    step.answer(lines(starts, listing), [*choices, *earlier])


def _start_of(text: Text) -> Words:
    is_short = len(plain(text)) <= _LONGEST_EXCERPT
    return formatted(text) if is_short else brief(formatted(text), _LONGEST_EXCERPT)


def asked_for(step: Step, text: str) -> tuple[Survivor | None, int] | None:
    """Reads `NAME` or `truths`, with or without the number of a part. None for other text."""
    if len(text) > LONGEST_NAME + 10:
        return None
    reader = Reader(text)
    try:
        survivor = step.names.take(reader)
    except Refusal:
        # A page may start with a word that fits several names.
        if len(reader.words) == 1:
            raise
        return None
    if not survivor and not step.vocabulary.means(reader.take().typed, "truths"):
        return None
    part = read_number(reader.rest()) if reader else 1
    return (survivor, part) if part and part > 0 else None


def show(step: Step, survivor: Survivor | None, part: int) -> None:
    step.answer(*(_diary(step, survivor, part) if survivor else _truths(step, part)))


def _diary(step: Step, survivor: Survivor, part: int) -> tuple[Words, list[Choice]]:
    diary = list(_pages(step, survivor))[::-1]
    heading = phrase("diary.pages", name=survivor, count=len(diary))
    parts = pages(_pieces(diary), size=_PART_SIZE, marks=_PART_MARKS) or [[]]
    if len(parts) == 1:
        return joined([heading, *parts[0]], "\n\n"), []
    part = min(part, len(parts))
    following = joined([named(survivor), str(part + 1)], ", ")
    read_on = Choice(phrase("diary.read_on"), "/diary", arguments=following)
    place = phrase("diary.part", part=part, parts=len(parts))
    words = joined([lines(heading, place), *parts[part - 1]], "\n\n")
    return words, [read_on] if part < len(parts) else []


def _pages(step: Step, survivor: Survivor) -> Iterator[_Page]:
    """Newest first. A sealed page that this reader may see stands in for its public entry."""
    closed: _Page | None = None
    for entry in step.history(DiaryWritten, SealedPage):
        if entry.fields["survivor"] != survivor.id:
            continue
        page, is_secret = entry.event(DiaryWritten), not entry.audience.public
        if closed and not is_secret:
            yield closed
        closed = _Page(entry.tally.day, (), sealed=True) if page.sealed else None
        if not closed:
            text = page.formatted or (Span(page.text),)
            mark = (Span(f"{PICTURE_MARK} "),) if entry.picture else ()
            yield _Page(entry.tally.day, (*mark, *text), is_secret)
    if closed:
        yield closed


def _pieces(diary: Sequence[_Page]) -> Iterator[tuple[Words, Text]]:
    for page in diary:
        for index, piece in enumerate(split(page.text, size=_PART_SIZE, marks=_PART_MARKS)):
            yield formatted(piece) if index else page.with_day(formatted(piece)), (*_DAY, *piece)


def _truths(step: Step, part: int) -> tuple[Words, list[Choice]]:
    """The first part has the latest truths."""
    everything = step.campaign.truths
    if not everything:
        return phrase("diary.no_truths"), []
    part = min(part, -(-len(everything) // _TRUTHS_IN_A_LIST))
    end = len(everything) - (part - 1) * _TRUTHS_IN_A_LIST
    start = max(end - _TRUTHS_IN_A_LIST, 0)
    words = lines(phrase("diary.truths"), *(_listed(step, each) for each in everything[start:end]))
    earlier = Choice(phrase("diary.earlier_truths"), "/diary", arguments=f"truths {part + 1}")
    return words, [earlier] if start else []


def _listed(step: Step, truth: Truth) -> Words:
    text, author = brief(shown(truth), _LONGEST_TRUTH), step.campaign.survivor(truth.author)
    return phrase("diary.listed", number=truth.number, text=text, name=author)
