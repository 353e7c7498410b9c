"""The book as CommonMark. Every character that came from a person is escaped on its way in."""

import re
from collections.abc import Iterator
from itertools import groupby

from sd_core.story.book import Book, Passage
from sd_core.story.chart import thinned
from sd_core.text import Span, Style, Text

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=:]|^\d+[.)]")
_MARKS = {
    Style.BOLD: ("**", "**"),
    Style.ITALIC: ("*", "*"),
    Style.UNDERLINE: ("<ins>", "</ins>"),
}
_MOST_ROWS = 30


def as_markdown(book: Book) -> str:
    return "\n\n".join(_blocks(book)) + "\n"


def _blocks(book: Book) -> Iterator[str]:
    def word(key: str, **values: int) -> str:
        return _inline(book.word(key, **values))

    yield f"# {_inline(book.title)}"
    yield f"*{_inline(book.subtitle)}*"
    if book.cast:
        yield f"## {word('cast')}"
    for one in book.cast:
        fate = f"{one.fate}: {one.how}" if one.how else one.fate
        yield f"### {_inline(one.name)}"
        yield _inline(f"{one.role} · {fate}")
        if one.journal:
            yield _quoted(_rich((Span(one.journal),)))
    for day in book.days:
        yield f"## {word('day', day=day.number)}"
        for passage in day.passages:
            yield _passage(book, passage)
        yield f"*{_inline(day.closing)}*"
    if book.truths:
        yield f"## {word('truths')}"
        yield "\n".join(
            f"- **{number}.** {_inline(text)} ({_inline(author)})"
            for number, text, author in book.truths
        )
    yield f"## {word('chart')}"
    yield "\n".join(_table(book))
    yield f"**{word('the_end' if book.finished else 'to_be_continued')}**"
    yield f"{word('key')}  \n{word('colophon')}"


def _passage(book: Book, passage: Passage) -> str:
    text, voice = _rich(passage.text), _inline(passage.voice)
    match passage.kind:
        case "diary":
            return _quoted(f"**{voice}**\n\n{text}")
        case "speech":
            return f"**{voice}:** “{text}”"
        case "narration":
            return f"{text} — *{voice}*"
    if passage.secret:
        text = f"*{_inline(book.word('secret'))}:* {text}"
    if passage.detail:
        # It spells out any dice itself.
        return f"{text}  \n{_rich(passage.detail)}"
    rolls = (f"`{book.spell(roll)}` {_inline(roll.caption)}".strip() for roll in passage.rolls)
    return "  \n".join([text, *rolls])


def _table(book: Book) -> Iterator[str]:
    headings = (_inline(book.word(key)) for key in ("days", "clock", "supplies", "security"))
    yield f"| {' | '.join(headings)} |"
    yield "|--:|--:|--:|--:|"
    for tally in thinned(list({tally.day: tally for tally in book.tallies}.values()), _MOST_ROWS):
        security = "–" if tally.security is None else tally.security
        yield f"| {tally.day} | {tally.clock} | {tally.supplies} | {security} |"


def _rich(text: Text) -> str:
    """Keeps line breaks and paragraphs, but no indentation, which would make code of prose."""
    marked = (_marked(line, span.styles) for span in text for line in span.text.splitlines(True))
    lines = map(str.strip, "".join(marked).splitlines())
    return "\n\n".join("  \n".join(each) for filled, each in groupby(lines, bool) if filled)


def _marked(line: str, styles: frozenset[Style]) -> str:
    """Marks must hug their words, so any space stays outside them."""
    if not (words := line.strip()):
        return line
    before, _, after = line.partition(words)
    words = _escaped(words)
    for style, (opening, closing) in _MARKS.items():
        if style in styles:
            words = f"{opening}{words}{closing}"
    return f"{before}{words}{after}"


def _inline(text: str) -> str:
    return _escaped(" ".join(text.split()))


def _escaped(line: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", line)


def _quoted(block: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in block.split("\n"))
