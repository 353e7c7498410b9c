"""The book as CommonMark. Every character that came from a person is escaped on its way in."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from sd_core.api.pictures import Picture
from sd_core.story.book import Book, Passage, Portrait
from sd_core.story.chart import thinned
from sd_core.text.spans import Style, Text

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=:]|^\d+[.)]")
_MARKS = {
    Style.BOLD: ("**", "**"),
    Style.ITALIC: ("*", "*"),
    Style.UNDERLINE: ("<ins>", "</ins>"),
    Style.STRIKE: ("~~", "~~"),
    Style.SPOILER: ("||", "||"),
}
_MOST_ROWS = 30


def as_markdown(book: Book) -> Iterator[str]:
    blocks = chain(
        _opening(book), _chapters(book), _appendices(book), _closing(book), _definitions(book)
    )
    for number, block in enumerate(blocks):
        yield f"\n{block}\n" if number else f"{block}\n"


def _opening(book: Book) -> Iterator[str]:
    yield f"# {_inline(book.title)}"
    yield f"*{_inline(book.subtitle)}*"
    yield from _portraits(book, "cast", book.cast)


def _portraits(book: Book, heading: str, people: list[Portrait]) -> Iterator[str]:
    if people:
        yield f"## {_inline(book.word(heading))}"
    for one in people:
        yield from _figure(book, one.picture, one.name)
        yield f"**{_inline(one.name)}**  \n{_inline(one.role)}"
        if one.words:
            yield _quoted(_rich(one.words))


def _chapters(book: Book) -> Iterator[str]:
    for chapter in book.chapters:
        yield f"## {_inline(' · '.join(filter(None, [chapter.title, chapter.name])))}"
        for day in chapter.days:
            if day.mark:
                yield f"### {_inline(day.mark)}"
            for passage in day.passages:
                yield from _figure(book, passage.picture, book.word("picture"))
                yield from filter(None, [_passage(passage)])


def _appendices(book: Book) -> Iterator[str]:
    yield from _portraits(book, "met", book.met)
    for appendix in book.appendices:
        yield f"## {_inline(appendix.title)}"
        if appendix.drawing:
            yield f"![{_inline(appendix.title)}]({appendix.drawing})"
        yield _rich(appendix.text)


def _closing(book: Book) -> Iterator[str]:
    def word(key: str) -> str:
        return _inline(book.word(key))

    if book.truths:
        yield f"## {word('truths')}"
    for number, text, author in book.truths:
        yield f"**{number}.** {_rich(text)} ({_inline(author)})"
    if book.tallies:
        yield f"## {word('chart')}"
        yield "\n".join(_table(book))
        yield word("key")
    if book.cast:
        yield f"## {word('ends' if book.finished else 'ends_so_far')}"
    for one in book.endings:
        parts = f"**{_inline(one.name)}**", _inline(one.fate), _rich(one.how)
        yield f"{' · '.join(filter(None, parts))}  \n{_rich(one.deeds)}"
        if one.parting:
            yield _quoted(_rich(one.parting))
    yield f"**{word('the_end' if book.finished else 'to_be_continued')}**"
    yield word("colophon")


def _figure(book: Book, picture: Picture | None, about: str) -> Iterator[str]:
    if not picture:
        return
    image = f"![{_inline(about)}][{picture.id}]"
    if not book.uri_of(picture):
        yield f"*{_inline(book.word('picture_missing'))}*"
    elif picture.spoiler:
        yield from ("<details>", image, "</details>")
    else:
        yield image


def _definitions(book: Book) -> Iterator[str]:
    """The pictures' bytes come last, so that the text can still be read in an editor."""
    passages = (each for chapter in book.chapters for day in chapter.days for each in day.passages)
    pictures = [one.picture for one in (*book.cast, *book.met)] + [e.picture for e in passages]
    for picture in {each.id: each for each in pictures if each}.values():
        if uri := book.uri_of(picture):
            yield f"[{picture.id}]: {uri}"


def _passage(passage: Passage) -> str:
    text, voice, stamp = _rich(passage.text), _inline(passage.voice), _inline(passage.stamp)
    if passage.kind == "diary":
        return _quoted(f"**{voice}**{f' · *{stamp}*' if stamp else ''}\n\n{text}")
    before = f"*{stamp}:* " if stamp else f"**{voice}:** " if voice else ""
    rolls = "".join(f" `{roll.spelled}` {_inline(roll.caption)}".rstrip() for roll in passage.rolls)
    detail = f"  \n{_rich(passage.detail)}" if passage.detail else ""
    lead = f"{_rich(passage.lead)}  \n" if passage.lead else ""
    return f"{before}{lead}{text}{rolls}{detail}"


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
