"""Lays out a reply by its parts, the same for every platform."""

import re
from collections.abc import Iterator
from itertools import groupby
from math import ceil

from msgspec.structs import replace

from sd_core.text.spans import Part, Span, Style, Text, excerpt, merged, plain

_PHONE_WIDTH = 38
"""Characters in a line."""


def in_paragraphs(text: Text) -> Text:
    """With an empty line between a story and the lines around it."""
    if all(span.part is not Part.STORY for span in text):
        return text
    runs = [tuple(run) for _, run in groupby(text, lambda span: span.part is Part.STORY)]
    spans: list[Span] = []
    for index, run in enumerate(runs):
        if run[0].part is not Part.STORY:
            if index + 1 < len(runs) and re.search(r"(?<!\n)\n\Z", plain(run)):
                run = (*run, Span("\n"))
            if index and re.match(r"\n(?!\n)", plain(run)):
                run = (Span("\n"), *run)
        spans += run
    return merged(spans)


def with_whole_label(text: Text) -> Text:
    """A speaker's name takes in the rest of its label, as in `Ann (Nadia):`."""
    if not (text[1:] and text[0].speaker and text[0].styles and text[0].styles == text[1].styles):
        return text
    return replace(text[0], text=text[0].text + text[1].text), *text[2:]


def height(text: Text) -> int:
    """About how many lines it takes on a phone."""
    return sum(ceil(len(line) / _PHONE_WIDTH) or 1 for line in plain(text).split("\n"))


def cut_before_last_story(text: Text) -> list[Text]:
    """In two, or whole if nothing comes before that story."""
    cut = at = 0
    for is_story, run in groupby(text, lambda span: span.part is Part.STORY):
        cut = at if is_story else cut
        at += len(plain(tuple(run)))
    before = plain(text)[:cut].rstrip()
    return [excerpt(text, 0, len(before)), excerpt(text, cut)] if before else [text]


def lines_of(text: Text) -> Iterator[Text]:
    """Without their line breaks. Preformatted text is not taken apart."""
    line: list[Span] = []
    for span in text:
        first, *others = [span.text] if Style.PRE in span.styles else span.text.split("\n")
        line.append(replace(span, text=first))
        for piece in others:
            yield merged(line)
            line = [replace(span, text=piece)]
    yield merged(line)


def without_pings(text: Text, sparing: str = "") -> Text:
    """Each name that was a mention is bold instead, unless it is that one account's."""
    return tuple(
        replace(span, mention="", styles=span.styles | {Style.BOLD})
        if span.mention not in ("", sparing)
        else span
        for span in text
    )


def without_parts(text: Text) -> Text:
    return merged(Span(span.text, span.styles, span.link, span.mention) for span in text)
