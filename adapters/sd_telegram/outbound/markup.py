"""Writes the core's text as Telegram's HTML.

Telegram makes a live link of any `/command` or `@name` that is not code, so those are set as code.
Code cannot be inside a spoiler. There they are broken by an invisible character instead.
"""

import re
import time
from collections.abc import Callable, Iterator
from html import escape
from itertools import accumulate, groupby

from msgspec.structs import replace
from telegram.constants import MessageLimit

from sd_core.ports import Part, Span, Style, Text, merged, plain, utf16_length
from sd_telegram.address import PREFIX

_MONOSPACE = frozenset({Style.CODE, Style.PRE, Style.COMMAND})
_SMALL_PRINT = (Part.WORKING, Part.FOOTER)
_TAGS = {
    Style.BOLD: "b",
    Style.ITALIC: "i",
    Style.UNDERLINE: "u",
    Style.STRIKE: "s",
    Style.SPOILER: "tg-spoiler",
    Style.CODE: "code",
    Style.PRE: "pre",
}
# The first branch skips web addresses, because Telegram finds no command or name in them.
_LIVE = re.compile(
    r"https?://[\w.-]+\.[a-z]{2,}/[\w/@%.~+=?&#-]*|((?<![\w/<>])/\w+(?:@\w+)?|(?<!\w)@\w+)",
    re.ASCII,
)
_WITH_WORD_JOINER = str.maketrans({"/": "/\u2060", "@": "@\u2060"})
# For a message that has no room for one more character.
_FULL_WIDTH = str.maketrans("/@", "／＠")


def to_html(text: Text, size: int = MessageLimit.MAX_TEXT_LENGTH) -> str:
    """`text` must fit in `size` UTF-16 units, and then what Telegram shows fits too."""
    text = _with_local_times(tuple(map(_drawn, text)), size)
    spans = _prepared(text, size, may_be_code=lambda span: not _is_spoiler(span))
    if sum(map(_entities, spans)) > MessageLimit.MESSAGE_ENTITIES and any(
        span.link or _is_spoiler(span) for span in text
    ):
        # Spoilers and mentions need the entities more than code does.
        spans = _prepared(text, size, may_be_code=lambda span: False)
    passages = []
    for quoted, run in groupby(_within_limit(spans), lambda span: Style.QUOTE in span.styles):
        html = "".join(map(_html, run))
        passages.append(f"<blockquote>{html}</blockquote>" if quoted else html)
    return "".join(passages)


def has_spoiler(text: Text) -> bool:
    return any(map(_is_spoiler, text))


def without_mentions(text: Text) -> Text:
    return tuple(replace(span, mention="") for span in text)


def shorten(line: str, units: int) -> str:
    if utf16_length(line) <= units:
        return line
    return line.encode("utf-16-le")[: (units - 1) * 2].decode("utf-16-le", "ignore") + "…"


def _is_spoiler(span: Span) -> bool:
    return Style.SPOILER in span.styles


def _drawn(span: Span) -> Span:
    styles = span.styles | {Style.ITALIC} if span.part in _SMALL_PRINT else span.styles
    return Span(span.text, styles, _safe_link(span), time=span.time)


def _safe_link(span: Span) -> str:
    """Keeps only web links and mentions of Telegram's users. A `tg:` link could ping anyone."""
    if span.mention.startswith(PREFIX):
        return f"tg://user?id={span.mention.removeprefix(PREFIX)}"
    return span.link if span.link.lower().startswith(("http://", "https://")) else ""


def _with_local_times(text: Text, size: int) -> Text:
    """Adds each time in brackets. An app too old to know the entity shows its text, in UTC."""
    spans = []
    for span in text:
        spans.append(replace(span, time=0))
        if span.time and not _is_spoiler(span):
            stamp = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(span.time))
            spans += Span(" ("), Span(stamp, time=span.time), Span(")")
    if utf16_length(plain(tuple(spans))) <= size:
        return tuple(spans)
    return tuple(replace(span, time=0) for span in text)


def _prepared(text: Text, size: int, may_be_code: Callable[[Span], bool]) -> Text:
    """Spans that Telegram accepts, with no live command or name."""
    pieces = list(_cut_at_live_words(text))
    added = sum(p.text.count("/") + p.text.count("@") for p, live in pieces if live)
    breaks = _WITH_WORD_JOINER if utf16_length(plain(text)) + added <= size else _FULL_WIDTH

    def defused(span: Span) -> Span:
        if span.link:  # Telegram finds nothing inside a link.
            return span
        if may_be_code(span) or (span.styles & _MONOSPACE and not _is_spoiler(span)):
            return replace(span, styles=span.styles | {Style.CODE})
        return replace(span, text=span.text.translate(breaks))

    return merged(_nestable(defused(span) if live else span) for span, live in pieces)


def _cut_at_live_words(text: Text) -> Iterator[tuple[Span, bool]]:
    """Each piece, and whether it is part of a `/command` or `@name`, which may cross spans."""
    whole = plain(text)
    live = bytearray(len(whole))
    for found in _LIVE.finditer(whole):
        if found[1]:
            live[found.start() : found.end()] = b"\1" * len(found[1])
    start = 0
    for span in text:
        for is_live, run in groupby(live[start : start + len(span.text)]):
            end = start + len(bytes(run))
            yield replace(span, text=whole[start:end]), bool(is_live)
            start = end


def _nestable(span: Span) -> Span:
    """Code can be in a quotation, but has no other style. A link or a spoiler wins over it."""
    monospace = span.styles & _MONOSPACE
    if not monospace:
        return span
    if span.link or _is_spoiler(span):
        return replace(span, styles=span.styles - monospace)
    style = Style.PRE if Style.PRE in monospace else Style.CODE
    return Span(span.text, span.styles & {Style.QUOTE} | {style})


def _entities(span: Span) -> int:
    return len(span.styles) + bool(span.link) + bool(span.time)


def _within_limit(text: Text) -> Text:
    """Telegram drops the entities past its limit, so the last one covers all the rest."""
    totals = list(accumulate(map(_entities, text)))
    if not totals or totals[-1] <= MessageLimit.MESSAGE_ENTITIES:
        return text
    kept = sum(total < MessageLimit.MESSAGE_ENTITIES for total in totals)
    rest = text[kept:]
    if not has_spoiler(rest):
        return (*text[:kept], Span(plain(rest), frozenset({Style.CODE})))
    return (*text[:kept], Span(plain(rest).translate(_FULL_WIDTH), frozenset({Style.SPOILER})))


def _html(span: Span) -> str:
    html = escape(span.text, quote=False)
    if span.time:
        return f'<tg-time unix="{span.time}" format="wdt">{html}</tg-time>'
    for style, tag in _TAGS.items():
        if style in span.styles:
            html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(span.link)}">{html}</a>' if span.link else html
