"""Rich text as a flat list of spans. Every platform can show it, and it can be split anywhere.

A span's `text` is always literal. Only its other fields mean anything to an adapter.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import TypeVar

from msgspec import Struct, structs

T = TypeVar("T")


class Style(StrEnum):
    """How a span looks. A platform may ignore those that it lacks."""

    BOLD = "bold"
    ITALIC = "italic"
    UNDERLINE = "underline"
    STRIKE = "strike"
    SPOILER = "spoiler"
    CODE = "code"
    PRE = "pre"
    QUOTE = "quote"
    COMMAND = "command"
    """A line to type, written with `/`. Adapters show it as code, with their own prefix."""


PLAIN: frozenset[Style] = frozenset()


class Part(StrEnum):
    """What a span is in its reply. The text reads well on a platform that draws none of them."""

    NONE = ""
    RESULT = "result"
    HIT = "hit"
    """One die, as are the next three."""
    MISS = "miss"
    FEAR_HIT = "fear_hit"
    FEAR_MISS = "fear_miss"
    WORKING = "working"
    STORY = "story"
    NEXT = "next"
    """Who acts now."""
    CHOICE = "choice"
    """The number and punctuation of a choice, where an adapter lists them in the text."""
    FOOTER = "footer"
    ACTION = "action"
    """In a person's message: what its writer does, as after `/me`. It is never a command."""


class Span(Struct, frozen=True, omit_defaults=True, tag_field="is", tag=True):
    """A run of literal text with one look."""

    text: str
    styles: frozenset[Style] = PLAIN
    link: str = ""
    mention: str = ""
    """An account's id. In what the bot sends, these are the only people to be pinged."""
    part: Part = Part.NONE
    time: int = 0
    """The Unix time that the text speaks of, for a platform that knows its readers' zones."""
    speaker: str = ""
    """Someone's name, if this span labels the words that follow as theirs and not the bot's."""


Text = tuple[Span, ...]
"""Rich text."""

LONGEST_MESSAGE = 20_000
"""Characters. A longer command is refused, and longer talk is cut."""

_NEW_LINE = Span("\n")
_BREAKS = (re.compile(r"\n\s*\n"), re.compile(r"\n"), re.compile(r"[.!?…]\s"), re.compile(r"\s"))


def plain(text: Text) -> str:
    """The characters alone."""
    return "".join(span.text for span in text)


def is_action(text: Text) -> bool:
    return bool(text) and text[0].part is Part.ACTION


def masked(text: Text) -> str:
    """The characters alone, with `▒▒▒` for each spoiler. For places that cannot cover one."""
    runs = groupby(text, lambda span: Style.SPOILER in span.styles)
    return "".join("▒▒▒" if is_covered else plain(tuple(spans)) for is_covered, spans in runs)


def merged(spans: Iterable[Span]) -> Text:
    """The same text in as few spans as can be. Each mention stays one of its own."""

    def look(span: Span) -> tuple[frozenset[Style], str, str, Part, int, str, object]:
        apart = span.mention and object()
        return span.styles, span.link, span.mention, span.part, span.time, span.speaker, apart

    runs = groupby((span for span in spans if span.text), look)
    return tuple(Span(plain(tuple(run)), *shared[:6]) for shared, run in runs)


def stacked(*texts: Text) -> Text:
    """Those that are not empty, a line each."""
    return merged([span for text in texts if text for span in (_NEW_LINE, *text)][1:])


def utf16_length(text: str) -> int:
    """The length as chat platforms count it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def excerpt(text: Text, start: int, end: int | None = None) -> Text:
    """The characters from `start` to `end`, with their formatting."""
    spans, at = [], 0
    for span in text:
        if end is not None and at >= end:
            break
        if kept := span.text[max(start - at, 0) : None if end is None else end - at]:
            spans.append(structs.replace(span, text=kept))
        at += len(span.text)
    return tuple(spans)


def without(text: Text, cuts: Iterable[tuple[int, int]]) -> Text:
    """All but these stretches of characters, each a start and an end. They must be in order."""
    left, kept, at = deque(cuts), [], 0
    for span in text:
        start, end = at, at + len(span.text)
        while left and left[0][0] < end:
            kept.append(structs.replace(span, text=span.text[start - at : max(left[0][0] - at, 0)]))
            start = left[0][1]
            if start > end:
                break
            left.popleft()
        kept.append(structs.replace(span, text=span.text[start - at :]) if start > at else span)
        at = end
    return tuple(span for span in kept if span.text)


def split(text: Text, *, size: int, marks: int) -> Iterator[Text]:
    """Pieces of at most `size` UTF-16 units and `marks` styles, links and mentions.

    Nothing is dropped, and each piece ends at the best break in its second half: a paragraph, a
    line, a sentence or a word.
    """
    while (room := _room_for(text, size, marks)) < len(whole := plain(text)):
        ends = (
            [found.end() for found in each.finditer(whole, room // 2, room)] for each in _BREAKS
        )
        end = next((found[-1] for found in ends if found), room)
        yield excerpt(text, 0, end)
        text = excerpt(text, end)
    yield text


def pages(parts: Iterable[tuple[T, Text]], *, size: int, marks: int) -> list[list[T]]:
    """Packs the parts, each of which comes with its text, into pages of those limits."""
    packed: list[list[T]] = []
    units = styles = 0
    for part, text in parts:
        more_units, more_styles = utf16_length(plain(text)), sum(len(span.styles) for span in text)
        if not packed or units + more_units > size or styles + more_styles > marks:
            packed.append([])
            units = styles = 0
        packed[-1].append(part)
        units, styles = units + more_units, styles + more_styles
    return packed


def fits(text: Text, *, size: int, marks: int) -> bool:
    return _room_for(text, size, marks) == len(plain(text))


def _room_for(text: Text, size: int, marks: int) -> int:
    """How many characters from the start stay within both limits."""
    count = 0
    for span in text:
        marks -= len(span.styles) + bool(span.link) + bool(span.mention)
        if marks < 0 and count:
            break
        units = span.text.encode("utf-16-le")
        if len(units) > size * 2:
            return count + len(units[: size * 2].decode("utf-16-le", "ignore"))
        count += len(span.text)
        size -= len(units) // 2
    return count
