"""The core's text as Telegram's HTML. Every character shows as it was typed.

Telegram makes a link of any `/command` or `@name` that is not code, so those are set as code.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import accumulate, groupby

from msgspec.structs import replace
from telegram.constants import MessageLimit

from sd_core.ports import Span, Style, Text, excerpt, plain, utf16_length
from sd_telegram.address import PREFIX

_CODE = frozenset({Style.CODE})
_TAGS = {
    Style.BOLD: "b",
    Style.ITALIC: "i",
    Style.UNDERLINE: "u",
    Style.STRIKE: "s",
    Style.SPOILER: "tg-spoiler",
    Style.CODE: "code",
    Style.PRE: "pre",
}
# The first branch steps over web addresses, in which Telegram looks for nothing.
_LIVE = re.compile(
    r"https?://[\w.-]+\.[a-z]{2,}/[\w/@%.~+=?&#-]*|((?<![\w/<>])/\w+(?:@\w+)?|(?<!\w)@\w+)",
    re.ASCII,
)


def to_html(text: Text) -> str:
    linked = tuple(map(_linked, text))
    spans = _within_limit(tuple(map(_nestable, _defused(linked))))
    html = ""
    for quoted, run in groupby(spans, lambda span: Style.QUOTE in span.styles):
        passage = "".join(map(_html, run))
        html += f"<blockquote>{passage}</blockquote>" if quoted else passage
    return html


def shorten(line: str, units: int) -> str:
    if utf16_length(line) <= units:
        return line
    return line.encode("utf-16-le")[: (units - 1) * 2].decode("utf-16-le", "ignore") + "…"


def _linked(span: Span) -> Span:
    """Leaves only web links and mentions of Telegram's users: a `tg:` link could ping anyone."""
    if span.mention.startswith(PREFIX):
        return replace(span, link=f"tg://user?id={span.mention.removeprefix(PREFIX)}")
    if span.link and not span.link.lower().startswith(("http://", "https://")):
        return replace(span, link="")
    return span


def _defused(text: Text) -> Iterator[Span]:
    done = 0
    for found in _LIVE.finditer(plain(text)):
        if found[1]:
            yield from excerpt(text, done, found.start())
            for span in excerpt(text, *found.span()):
                yield replace(span, styles=span.styles | _CODE)
            done = found.end()
    yield from excerpt(text, done)


def _nestable(span: Span) -> Span:
    """Code takes no link and no other style, though it may stand in a quotation."""
    monospace = span.styles & {Style.CODE, Style.PRE, Style.COMMAND}
    if span.link or not monospace:
        return replace(span, styles=span.styles - monospace)
    style = Style.PRE if Style.PRE in monospace else Style.CODE
    return Span(span.text, span.styles & {Style.QUOTE} | {style})


def _within_limit(text: Text) -> Text:
    """Telegram drops entities past its limit, so the last one covers all that is left, as code."""
    text = tuple(
        replace(look, text="".join(span.text for span in run))
        for look, run in groupby(text, lambda span: replace(span, text=""))
    )
    totals = list(accumulate(len(span.styles) + bool(span.link) for span in text))
    if not totals or totals[-1] <= MessageLimit.MESSAGE_ENTITIES:
        return text
    kept = sum(total < MessageLimit.MESSAGE_ENTITIES for total in totals)
    return (*text[:kept], Span(plain(text[kept:]), _CODE))


def _html(span: Span) -> str:
    html = escape(span.text, quote=False)
    for style, tag in _TAGS.items():
        if style in span.styles:
            html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(span.link)}">{html}</a>' if span.link else html
