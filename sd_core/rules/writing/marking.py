"""Finds the truth that a writer marked in a page."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from sd_core.api import Step, Text, plain
from sd_core.api.moves.truths import STOPS, truth_label
from sd_core.rules.writing.prose import tidy
from sd_core.text.spans import Style, excerpt
from sd_core.text.spelling import bare

_SENTENCE_END = re.compile(rf"(?!\.\d)(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!^St)[{STOPS}]+[\"'”’»)]*")
"""A decimal point or a title such as `Dr.` does not end a sentence."""
_LINE = re.compile(r"[^\n]+")
_LINE_START = re.compile(r"^[^\w\n]*\Z", re.M)
_LINE_END = re.compile(r"[^\w\n]{0,20}\n")
_COLON = re.compile(r" ?[:：]")
_FIELD = re.compile(r"\w{1,20}[:：] ")
_SPEECH = re.compile(
    r'"[^"\n]*"|„[^„“”\n]*[“”]|“[^“”\n]*”|«[^«»\n]*»|»[^«»\n]*«|「[^「」\n]*」'
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))*['’](?!\w)|^ ?(?:[—–―]|- )[^—–―\n]*",
    re.M,
)
"""Between quotation marks, or after the dash that opens a line of dialogue."""
_LETTER = re.compile(r"[^\W_]")


def labelled(step: Step, page: Text) -> Text:
    """What follows `truth:` at the start of a line or a sentence, or else the next line."""
    whole = plain(page)
    if not (label := truth_label(whole, step.vocabulary.means)):
        return ()
    line, _, _ = whole[label[1] :].partition("\n")
    return tidy(excerpt(page, label[1], label[1] + len(line)))


def first_sentence(text: Text) -> Text:
    whole = plain(text)
    start = letter.end() if (letter := _LETTER.search(whole)) else 0
    return excerpt(text, 0, end.end()) if (end := _SENTENCE_END.search(whole, start)) else text


def is_only_a_truth(step: Step, page: Text) -> bool:
    """Whether it is `truth: …` and nothing else."""
    whole = plain(page)
    label = truth_label(whole, step.vocabulary.means)
    return bool(label and not label[0] and len(whole[label[1] :].strip().splitlines()) == 1)


def emphasised(step: Step, page: Text) -> Text:
    """The first underlined passage, or else the first bold one that is not there for the layout.

    Posts use bold for headings, labels, speech, and the first words of a paragraph.
    """
    whole = plain(page)
    bold = [
        line.span()
        for start, end in _passages(page, Style.BOLD)
        for line in _LINE.finditer(whole, start, end)
        if _LETTER.search(line[0])
    ]
    spoken = {at for found in _SPEECH.finditer(whole) for at in range(*found.span())}
    stressed = (
        (start, end)
        for start, end in bold
        if not (_starts_a_line(whole, start) and (start, end) != bold[-1])
        and not _is_heading(whole, start, end)
        and (letter := _LETTER.search(whole, start, end))
        and letter.start() not in spoken
    )
    for start, end in chain(_passages(page, Style.UNDERLINE), stressed):
        words = bare(whole[start:end])
        if words and not (step.vocabulary.means(words, "truth") or _is_label(whole, start, end)):
            return tidy(excerpt(page, start, end))
    return ()


def _starts_a_line(whole: str, start: int) -> bool:
    return bool(_LINE_START.search(whole, max(start - 9, 0), start))


def _is_label(whole: str, start: int, end: int) -> bool:
    """Whether a colon ends it, or it is a line's own `Date: 14 March`."""
    if _COLON.match(whole, start + len(whole[start:end].rstrip()) - 1) or _COLON.match(whole, end):
        return True
    return _starts_a_line(whole, start) and bool(_FIELD.match(whole, start, end))


def _passages(page: Text, style: Style) -> Iterator[tuple[int, int]]:
    start = 0
    for has_style, spans in groupby(page, lambda span: style in span.styles):
        end = start + len(plain(tuple(spans)))
        if has_style:
            yield start, end
        start = end


def _is_heading(whole: str, start: int, end: int) -> bool:
    """Whether the passage has its line to itself, and more text follows."""
    return _starts_a_line(whole, start) and bool(_LINE_END.match(whole, end))
