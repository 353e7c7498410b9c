"""Writes spans as a message's content: HTML, and a plain body that reads as well.

Every message has `m.mentions`, which stops clients from pinging on `@room` or a name in its text.
"""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from urllib.parse import quote

from sd_core.ports import Span, Style, Text
from sd_matrix import ids
from sd_matrix.client.events import Json

PREFIX = "!"
# An event holds 65,536 bytes, and encryption adds a third.
MOST_BYTES = 45_000
_FALLBACK_LENGTH = 300
_SAFE_LINK = re.compile(r"(https?|ftp|mailto|magnet):", re.IGNORECASE)
_INLINE = {
    Style.COMMAND: "<code>{}</code>",
    Style.CODE: "<code>{}</code>",
    Style.BOLD: "<strong>{}</strong>",
    Style.ITALIC: "<em>{}</em>",
    Style.UNDERLINE: "<u>{}</u>",
    Style.STRIKE: "<del>{}</del>",
    Style.SPOILER: "<span data-mx-spoiler>{}</span>",
}


def message(text: Text, msgtype: str) -> Json:
    text = tuple(_with_prefix(text))
    pinged = list(dict.fromkeys(filter(None, (ids.to_matrix(span.mention) for span in text))))
    content = {
        "msgtype": msgtype,
        "body": "".join(map(_plain, text)),
        "m.mentions": {"user_ids": pinged} if pinged else {},
    }
    if not any(span.styles or span.link or span.mention for span in text):
        return content
    formatted = content | {"format": "org.matrix.custom.html", "formatted_body": _html(text)}
    return formatted if len(json.dumps(formatted)) <= MOST_BYTES else content


def replacement(event_id: str, content: Json) -> Json:
    """An edit, which pings nobody again."""
    return {
        "msgtype": content["msgtype"],
        "body": f"* {content['body'][:_FALLBACK_LENGTH]}",
        "m.mentions": {},
        "m.new_content": content,
        "m.relates_to": {"rel_type": "m.replace", "event_id": event_id},
    }


def relation(*, reply_to: str, thread: str) -> Json:
    if not (reply_to or thread):
        return {}
    related: Json = {"m.in_reply_to": {"event_id": reply_to or thread}}
    if thread:
        related |= {"rel_type": "m.thread", "event_id": thread, "is_falling_back": not reply_to}
    return {"m.relates_to": related}


def _with_prefix(text: Text) -> Iterator[Span]:
    """Clients keep `/` for their own commands."""
    for span in text:
        if Style.COMMAND in span.styles and span.text.startswith("/"):
            yield Span(PREFIX + span.text[1:], span.styles)
        else:
            yield span


def _plain(span: Span) -> str:
    hidden_link = span.link and span.text not in span.link
    return f"{span.text} ({span.link})" if hidden_link else span.text


def _html(text: Text) -> str:
    html = ""
    for quoted, spans in groupby(text, lambda span: Style.QUOTE in span.styles):
        passage = "".join(map(_span, spans))
        html += f"<blockquote>{passage}</blockquote>" if quoted else passage
    # A block ends its line by itself.
    return re.sub(r"(</blockquote>|</pre>)<br>|<br>(<blockquote>|<pre>)", r"\1\2", html)


def _span(span: Span) -> str:
    html = escape(span.text, quote=False)
    if Style.PRE in span.styles:
        return f"<pre><code>{html}</code></pre>"
    html = html.replace("\n", "<br>")
    if user := ids.to_matrix(span.mention):
        html = f'<a href="https://matrix.to/#/{quote(user, safe="@:")}">{html}</a>'
    elif _SAFE_LINK.match(span.link):
        html = f'<a href="{escape(span.link)}">{html}</a>'
    for style, tags in _INLINE.items():
        if style in span.styles:
            html = tags.format(html)
    return html
