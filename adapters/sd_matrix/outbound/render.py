"""Writes spans as a message's content: HTML, and the same as a plain body.

Every message has `m.mentions`, which stops clients from pinging on `@room` or a name in its text.
"""

import json
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from sd_core.ports import Span, Style, Text, excerpt, merged, plain, utf16_length
from sd_matrix import ids
from sd_matrix.client.events import Json
from sd_matrix.outbound.html import is_spoiler, spelt_out, to_html
from sd_matrix.outbound.speakers import with_profile

PREFIX = "!"
# An event holds 65,536 bytes, and encryption adds a third.
MOST_BYTES = 45_000
SIZE = 5000
"""UTF-16 units in a message. Escaped for JSON, each takes up to six bytes."""
_FALLBACK_LENGTH = 300


def message(text: Text, msgtype: str, *, cover: str = "…") -> Json:
    """`cover` replaces each spoiler in the plain body, which notifications show."""
    text = tuple(_with_prefix(text))
    users = list(dict.fromkeys(pinged(text)))
    content = {"msgtype": msgtype, "m.mentions": {"user_ids": users} if users else {}}
    whole = with_profile(content | _bodies(text, cover), text)
    if len(json.dumps(whole)) <= MOST_BYTES:
        return whole
    # Too large: of the formatting, only the spoilers stay.
    bodies = _bodies(merged(Span(span.text, span.styles & {Style.SPOILER}) for span in text), cover)
    if "formatted_body" in bodies:
        bodies["body"] = bodies["body"][:_FALLBACK_LENGTH]
    return content | bodies


def pinged(text: Text) -> list[str]:
    """The Matrix users that the text mentions. A ping would give away a name in a spoiler."""
    shown = (span for span in text if not is_spoiler(span))
    return [user for span in shown if (user := ids.to_matrix(span.mention))]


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
            yield replace(span, text=PREFIX + span.text[1:])
        else:
            yield span


def _bodies(text: Text, cover: str) -> Json:
    runs = groupby(text, is_spoiler)
    body = {
        "body": "".join(cover if hidden else "".join(map(spelt_out, run)) for hidden, run in runs)
    }
    if not any(span.styles or span.link or span.mention or span.part for span in text):
        return body
    return body | {"format": "org.matrix.custom.html", "formatted_body": to_html(text)}
