"""Finds the truth that a writer marked in a page."""

import re
from collections.abc import Iterator
from itertools import groupby

from sd_core.api import Step, Text, plain
from sd_core.rules.writing.prose import tidy
from sd_core.text.spans import Style, excerpt
from sd_core.text.spelling import bare

_STOPS = ".!?…。！？"
_LABEL = re.compile(
    rf"(?:^|(?<=[{_STOPS}]))([^\n:：{_STOPS}]{{1,40}})[:：](?:[*_]+(?=\s|$))?", re.M
)
_REST = re.compile(r"\s*([^\n]*)")
_SENTENCE_END = re.compile(rf"(?!\.\d)(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!^St)[{_STOPS}]+[\"'”’»)]*")
"""A decimal point or a title such as `Dr.` does not end a sentence."""
_LINE = re.compile(r"[^\n]+")
_LETTER = re.compile(r"[^\W_]")


def labelled(step: Step, page: Text) -> Text:
    """What follows `truth:` at the start of a line or a sentence, or else the next line."""
    whole = plain(page)
    for label in _LABEL.finditer(whole):
        if step.vocabulary.means(label[1], "truth") and (rest := _REST.match(whole, label.end())):
            return tidy(excerpt(page, *rest.span(1)))
    return ()


def first_sentence(text: Text) -> Text:
    whole = plain(text)
    start = letter.end() if (letter := _LETTER.search(whole)) else 0
    return excerpt(text, 0, end.end()) if (end := _SENTENCE_END.search(whole, start)) else text


def emphasised(step: Step, page: Text) -> Text:
    """The first underlined passage, or else the first bold one that is not a heading."""
    whole = plain(page)
    underlined, bold = _passages(page, Style.UNDERLINE), _passages(page, Style.BOLD)
    lines = (line.span() for start, end in bold for line in _LINE.finditer(whole, start, end))
    for start, end in (*underlined, *(each for each in lines if not _is_heading(whole, *each))):
        if (words := bare(whole[start:end])) and not step.vocabulary.means(words, "truth"):
            return tidy(excerpt(page, start, end))
    return ()


def _passages(page: Text, style: Style) -> Iterator[tuple[int, int]]:
    start = 0
    for has_style, spans in groupby(page, lambda span: style in span.styles):
        end = start + len(plain(tuple(spans)))
        if has_style:
            yield start, end
        start = end


def _is_heading(whole: str, start: int, end: int) -> bool:
    """Whether the passage has its line to itself, and more text follows."""
    line_start, line_end = whole.rfind("\n", 0, start) + 1, whole.find("\n", end)
    if line_end < 0:
        return False
    return not (_LETTER.search(whole, line_start, start) or _LETTER.search(whole, end, line_end))
