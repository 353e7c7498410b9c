"""The latest chapter as messages, for those who will not open a file."""

from collections.abc import Iterator

from sd_core.api import Choice, Entry, SessionBegan, Step, Use, Words, joined, lines, phrase
from sd_core.api.pictures import PICTURE_MARK
from sd_core.api.words import formatted
from sd_core.story.passages import in_prose, is_bookkeeping, place_of, words_of
from sd_core.text.spans import Span, Text, pages, plain, split, utf16_length

_PAGE_SIZE, _PAGE_MARKS = 2500, 60
_MOST_READ = 600
"""Entries. Of a longer chapter the chat gets the end, so that no room must wait."""


def to_read(page: int) -> Choice:
    label = phrase("diary.read_on" if page > 1 else "story.read")
    return Choice(label, f"/story read {page}", use=Use.EACH)


def read_out(step: Step, page: int, *, by_day: bool) -> None:
    entries, is_whole = _latest_chapter(step, by_day=by_day)
    paragraphs = (
        (words, (*text, Span("\n\n")))
        for entry in entries
        for words, text in _paragraphs(step, entry)
    )
    if not (parts := pages(paragraphs, size=_PAGE_SIZE, marks=_PAGE_MARKS)):
        step.answer(phrase("recap.nothing"))
        return
    page = min(max(page, 1), len(parts))
    opening = lines(
        _heading(step, entries[-1], by_day=by_day),
        phrase("diary.part", part=page, parts=len(parts)) if parts[1:] else "",
        "" if is_whole or page > 1 else phrase("recap.left_out.much"),
    )
    read_on = [to_read(page + 1)] if page < len(parts) else []
    step.answer(joined([opening, *parts[page - 1]], "\n\n"), read_on)


def _latest_chapter(step: Step, *, by_day: bool) -> tuple[list[Entry], bool]:
    """The latest that has anything in it, oldest first, and whether that is all of it."""
    # Like the book, it has only what a room may read, wherever it is asked for.
    public = (each for each in step.history() if each.audience.admits(None, step.campaign))
    entries: list[Entry] = []
    for count, entry in enumerate(public):
        is_earlier = entries and entry.tally.day != entries[0].tally.day
        if entries and (is_earlier if by_day else entry.kind == SessionBegan.__name__):
            break
        if count == _MOST_READ:
            return sorted(entries, key=place_of), False
        if not is_bookkeeping(entry):
            entries.insert(0, entry)
    return sorted(entries, key=place_of), True


def _heading(step: Step, last: Entry, *, by_day: bool) -> Words:
    began = next((each for each in step.history(SessionBegan) if each.id < last.id), None)
    if not began:
        return phrase("story.chapter", title=phrase("book.prologue"))
    if by_day:
        return phrase("story.chapter", title=phrase("book.day", day=last.tally.day))
    session = began.event(SessionBegan)
    number = phrase("book.session", session=session.session)
    return phrase("story.chapter", title=joined([number, session.title]))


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
