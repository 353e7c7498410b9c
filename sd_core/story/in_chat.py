"""The latest chapter as messages, for those who will not open a file."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sd_core.api import Choice, Entry, SessionBegan, Step, Use, Words, joined, lines, phrase
from sd_core.api.pictures import PICTURE_MARK
from sd_core.api.words import formatted
from sd_core.story.passages import in_prose, is_bookkeeping, place_of, words_of
from sd_core.text.spans import Text, plain, split, utf16_length

_PAGE_SIZE, _PAGE_MARKS = 2500, 60
_MOST_READ = 1000
"""Entries. Of a longer chapter the chat gets the end, so that no room must wait."""


def to_read(page: int) -> Choice:
    label = phrase("diary.read_on" if page > 1 else "story.read")
    return Choice(label, f"/story read {page}", use=Use.EACH)


def read_out(step: Step, page: int, *, by_day: bool) -> None:
    # Like the book, it has only what a room may read, wherever it is asked for.
    public = (each for each in step.history() if each.audience.admits(None, step.campaign))
    latest = list(islice(public, _MOST_READ))
    entries = _latest_chapter(latest, by_day=by_day)
    if not (pages := list(_pages(step, sorted(entries, key=place_of)))):
        step.answer(phrase("recap.nothing"))
        return
    page = min(max(page, 1), len(pages))
    place = phrase("diary.part", part=page, parts=len(pages)) if pages[1:] else ""
    is_cut = page == 1 and len(latest) == _MOST_READ and not _has_start(latest, by_day=by_day)
    heading = _heading(step, entries[0], by_day=by_day)
    opening = lines(heading, place, phrase("recap.left_out.much") if is_cut else "")
    read_on = [to_read(page + 1)] if page < len(pages) else []
    step.answer(joined([opening, *pages[page - 1]], "\n\n"), read_on)


def _latest_chapter(latest: Sequence[Entry], *, by_day: bool) -> list[Entry]:
    """The latest that has anything in it, oldest first."""
    entries: list[Entry] = []
    for entry in latest:
        is_earlier = entries and entry.tally.day != entries[-1].tally.day
        if entries and (is_earlier if by_day else entry.kind == SessionBegan.__name__):
            break
        if not is_bookkeeping(entry):
            entries.append(entry)
    return entries[::-1]


def _has_start(latest: Sequence[Entry], *, by_day: bool) -> bool:
    if by_day:
        return latest[-1].tally.day != latest[0].tally.day
    return any(entry.kind == SessionBegan.__name__ for entry in latest)


def _heading(step: Step, first: Entry, *, by_day: bool) -> Words:
    began = next((each for each in step.history(SessionBegan) if each.id < first.id), None)
    if not began:
        return phrase("story.chapter", title=phrase("book.prologue"))
    if by_day:
        return phrase("story.chapter", title=phrase("book.day", day=first.tally.day))
    session = began.event(SessionBegan)
    number = phrase("book.session", session=session.session)
    return phrase("story.chapter", title=joined([number, session.title]))


def _pages(step: Step, entries: Sequence[Entry]) -> Iterator[list[Words]]:
    page: list[Words] = []
    size = marks = 0
    for words, text in (each for entry in entries for each in _paragraphs(step, entry)):
        more_size, more_marks = utf16_length(plain(text)) + 2, sum(len(s.styles) for s in text)
        if page and (size + more_size > _PAGE_SIZE or marks + more_marks > _PAGE_MARKS):
            yield page
            page, size, marks = [], 0, 0
        page.append(words)
        size, marks = size + more_size, marks + more_marks
    if page:
        yield page


def _paragraphs(step: Step, entry: Entry) -> Iterator[tuple[Words, Text]]:
    """Each with text of about its length, since a step does not know the reader's language."""
    if utf16_length(plain(entry.result)) > _PAGE_SIZE:
        long = entry.result
    else:
        if words := in_prose(entry, step.campaign):
            yield joined([PICTURE_MARK if entry.picture else "", words], " "), entry.result
        is_page = entry.kind in ("DiaryWritten", "SealedPage")
        long = words_of(entry, step.vocabulary.means) if is_page else ()
    for piece in split(long, size=_PAGE_SIZE, marks=_PAGE_MARKS) if plain(long) else ():
        yield formatted(piece), piece
