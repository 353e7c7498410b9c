"""Draws a text as HTML, with each part of a reply in its own look."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from urllib.parse import quote

from sd_core.ports import Part, Span, Style, Text, lines_of, stacked
from sd_matrix import ids
from sd_matrix.outbound.speakers import colour_of

_SAFE_LINK = re.compile(r"(https?|ftp|mailto|magnet):", re.IGNORECASE)
_INLINE = {
    Style.COMMAND: "<code>{}</code>",
    Style.CODE: "<code>{}</code>",
    Style.BOLD: "<strong>{}</strong>",
    Style.ITALIC: "<em>{}</em>",
    Style.UNDERLINE: "<u>{}</u>",
    Style.STRIKE: "<del>{}</del>",
}
# Ink and background. Each ink also reads on white and on black, where no background is drawn.
_TILES = {
    Part.HIT: ("#0a7336", "#9cedb9"),
    Part.MISS: ("#626a74", "#e3e6ea"),
    Part.FEAR_HIT: ("#c21f1f", "#ffc9c2"),
    Part.FEAR_MISS: ("#c21f1f", "#ffe0dc"),
}
_SMALL_PRINT = (Part.WORKING, Part.FOOTER)


def to_html(text: Text) -> str:
    if not any(span.part for span in text):
        return _passage(text)
    blocks = list(_blocks(text))
    if len(blocks) == 1:
        return _passage(text)
    return "".join(map(_block, blocks))


def is_spoiler(span: Span) -> bool:
    return Style.SPOILER in span.styles


def spelt_out(span: Span) -> str:
    hidden_link = span.link and span.text not in span.link
    return f"{span.text} ({span.link})" if hidden_link else span.text


def _blocks(text: Text) -> Iterator[list[Text]]:
    """The lines of each paragraph or list."""
    block: list[Text] = []
    for line in lines_of(text):
        if block and (not line or _parts_from(block[-1][0].part, line[0].part)):
            yield block
            block = []
        block += [line] if line else []
    if block:
        yield block


def _parts_from(above: Part, below: Part) -> bool:
    return above is not below and (below is Part.NEXT or Part.CHOICE in (above, below))


def _block(lines: list[Text]) -> str:
    if lines[0][0].part is Part.CHOICE:
        return f"<ol>{''.join(map(_list_item, lines))}</ol>"
    html = _passage(stacked(*lines))
    return html if "<pre>" in html or "<blockquote>" in html else f"<p>{html}</p>"


def _list_item(line: Text) -> str:
    """The list has its own numbers, and the terms go below the deed."""
    rest = (Span("\n") if span.part is Part.CHOICE else span for span in line[1:])
    return f"<li>{_passage(rest)}</li>"


def _passage(text: Iterable[Span]) -> str:
    html = ""
    for quoted, spans in groupby(text, lambda span: Style.QUOTE in span.styles):
        passage = "".join(_run(run, hidden) for hidden, run in groupby(spans, is_spoiler))
        html += f"<blockquote>{passage}</blockquote>" if quoted else passage
    # A block ends its line by itself.
    return re.sub(r"(</blockquote>|</pre>)<br>|<br>(<blockquote>|<pre>)", r"\1\2", html)


def _run(spans: Iterable[Span], hidden: bool) -> str:
    html = ""
    for is_small, run in groupby(spans, lambda span: span.part in _SMALL_PRINT):
        inner = "".join(map(_covered if hidden else _span, run))
        # Raised, small print stays close to the line that it explains.
        html += f"<sup>{inner}</sup>" if is_small else inner
    return f"<span data-mx-spoiler>{html}</span>" if hidden else html


def _covered(span: Span) -> str:
    """Some clients draw code, links and pills over a spoiler's cover, so these become text."""
    styles = span.styles - {Style.CODE, Style.PRE, Style.COMMAND}
    return _span(Span(spelt_out(span), styles))


def _span(span: Span) -> str:
    html = escape(span.text, quote=False)
    if Style.PRE in span.styles:
        return f"<pre><code>{html}</code></pre>"
    if span.part in _TILES:
        colours = 'data-mx-color="{}" data-mx-bg-color="{}"'.format(*_TILES[span.part])
        return f"<span {colours}><strong>\u00a0{html}\u00a0</strong></span>"
    html = html.replace("\n", "<br>")
    if user := ids.to_matrix(span.mention):
        html = f'<a href="https://matrix.to/#/{quote(user, safe="@:")}">{html}</a>'
    elif _SAFE_LINK.match(span.link):
        html = f'<a href="{escape(span.link)}">{html}</a>'
    # Small print is hard to read in italics.
    styles = span.styles - {Style.ITALIC} if span.part in _SMALL_PRINT else span.styles
    for style, tags in _INLINE.items():
        if style in styles:
            html = tags.format(html)
    return (
        f'<span data-mx-color="{colour_of(span.speaker)}">{html}</span>' if span.speaker else html
    )
