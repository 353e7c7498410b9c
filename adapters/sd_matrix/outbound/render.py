"""Writes spans as a message's content: HTML, and the same as a plain body.

Every message has `m.mentions`, which stops clients from pinging on `@room` or a name in its text.
"""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from urllib.parse import quote

from sd_core.ports import Desk, Span, Style, Text, excerpt, merged, plain, utf16_length
from sd_matrix import ids
from sd_matrix.client.events import Json

PREFIX = "!"
# An event holds 65,536 bytes, and encryption adds a third.
MOST_BYTES = 45_000
SIZE = 5000
"""UTF-16 units in a message. Escaped for JSON, each takes up to six bytes."""
_FALLBACK_LENGTH = 300
_SAFE_LINK = re.compile(r"(https?|ftp|mailto|magnet):", re.IGNORECASE)
_INLINE = {
    Style.COMMAND: "<code>{}</code>",
    Style.CODE: "<code>{}</code>",
    Style.BOLD: "<strong>{}</strong>",
    Style.ITALIC: "<em>{}</em>",
    Style.UNDERLINE: "<u>{}</u>",
    Style.STRIKE: "<del>{}</del>",
}


def message(text: Text, msgtype: str, *, cover: str = "…", also_ping: str = "") -> Json:
    """`cover` replaces each spoiler in the plain body, which notifications show."""
    text = tuple(_with_prefix(text))
    users = list(dict.fromkeys(filter(None, (*pinged(text), also_ping))))
    content = {"msgtype": msgtype, "m.mentions": {"user_ids": users} if users else {}}
    whole = content | _bodies(text, cover)
    if len(json.dumps(whole)) <= MOST_BYTES:
        return whole
    # Too large: of the formatting, only the spoilers stay.
    bodies = _bodies(merged(Span(span.text, span.styles & {Style.SPOILER}) for span in text), cover)
    if "formatted_body" in bodies:
        bodies["body"] = bodies["body"][:_FALLBACK_LENGTH]
    return content | bodies


def pinged(text: Text) -> list[str]:
    """The Matrix users that the text mentions. A ping would give away a name in a spoiler."""
    shown = (span for span in text if not _is_spoiler(span))
    return [user for span in shown if (user := ids.to_matrix(span.mention))]


def cover(desk: Desk, to: str, text: Text) -> str:
    """The word for a spoiler, in the reader's language. Empty if the text has no spoiler."""
    return plain(desk.words_for(to, "matrix.spoiler")) if any(map(_is_spoiler, text)) else ""


def clipped(text: Text) -> Text:
    """For a text that the core has not split to fit, such as a board."""
    whole = plain(text)
    if utf16_length(whole) <= SIZE:
        return text
    # A character takes at most two units.
    return (*excerpt(text, 0, SIZE // 2), Span("…"))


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


def _is_spoiler(span: Span) -> bool:
    return Style.SPOILER in span.styles


def _bodies(text: Text, cover: str) -> Json:
    runs = groupby(text, _is_spoiler)
    body = {"body": "".join(cover if hidden else "".join(map(_plain, run)) for hidden, run in runs)}
    if not any(span.styles or span.link or span.mention for span in text):
        return body
    return body | {"format": "org.matrix.custom.html", "formatted_body": _html(text)}


def _plain(span: Span) -> str:
    hidden_link = span.link and span.text not in span.link
    return f"{span.text} ({span.link})" if hidden_link else span.text


def _html(text: Text) -> str:
    html = ""
    for quoted, spans in groupby(text, lambda span: Style.QUOTE in span.styles):
        passage = "".join(_run(run, hidden) for hidden, run in groupby(spans, _is_spoiler))
        html += f"<blockquote>{passage}</blockquote>" if quoted else passage
    # A block ends its line by itself.
    return re.sub(r"(</blockquote>|</pre>)<br>|<br>(<blockquote>|<pre>)", r"\1\2", html)


def _run(spans: Iterable[Span], hidden: bool) -> str:
    html = "".join(_covered(span) if hidden else _span(span) for span in spans)
    return f"<span data-mx-spoiler>{html}</span>" if hidden else html


def _covered(span: Span) -> str:
    """Some clients draw code, links and pills over a spoiler's cover, so these become text."""
    styles = span.styles - {Style.CODE, Style.PRE, Style.COMMAND}
    return _span(Span(_plain(span), styles))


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
