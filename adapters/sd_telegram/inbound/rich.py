"""Reads a rich message (Bot API 10.1), which the library leaves as raw JSON.

It is a tree of blocks and styled runs. Its words are found by the names of their fields, not by
their node's type, so a node of a newer type loses only its look.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from sd_core.ports import LONGEST_MESSAGE, Span, Style, Text, excerpt, merged, plain
from sd_telegram.address import Address
from sd_telegram.inbound.entities import STYLES

FIELD = "rich_message"
# Telegram's own limit is lower, but `api_url` can name any server.
_DEEPEST = 64
# A heading stays plain, because bold would make it a diary's truth.
_STYLES = STYLES | {"pullquote": Style.QUOTE}
# The fields that hold words, in the order in which they are read, and what ends each.
_WORDS = {
    "label": " ",
    "summary": "\n",
    "text": "",
    "expression": "",
    "alternative_text": "",
    "button": "",
}
_LINES = ("blocks", "items", "cells", "buttons", "caption", "credit")


def to_spans(message: Any) -> Text:
    """At most one character more than `LONGEST_MESSAGE`. Each block starts a line."""
    spans: list[Span] = []
    size = 0
    for span in _walk(message, Span(""), 0):
        if spans or span.text.strip():
            spans.append(span)
        if (size := size + len(span.text)) > LONGEST_MESSAGE:
            break
    text = merged(spans)
    return excerpt(text, 0, min(len(plain(text).rstrip()), LONGEST_MESSAGE + 1))


def blocks_in(node: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and depth < _DEEPEST:
        yield node
        for child in (*node.get("blocks", ()), *node.get("items", ())):
            yield from blocks_in(child, depth + 1)


def _walk(node: Any, look: Span, depth: int) -> Iterator[Span]:
    if isinstance(node, str):
        yield replace(look, text=node)
    elif isinstance(node, list) and depth < _DEEPEST:
        for child in node:
            yield from _walk(child, look, depth + 1)
    elif isinstance(node, dict) and depth < _DEEPEST:
        look = _look_of(node, look)
        for field, end in _WORDS.items():
            if field in node:
                yield from _walk([node[field], end], look, depth)
        for number, line in enumerate(_lines_of(node)):
            yield from _walk(["\n" if number or "text" in node else "", line], look, depth)


def _lines_of(node: dict[str, Any]) -> Iterator[Any]:
    for field in filter(node.get, _LINES):
        if field == "cells":
            yield from ([each for cell in row for each in (" | ", cell)][1:] for row in node[field])
        elif field in ("caption", "credit"):
            yield node[field]
        else:
            yield from node[field]


def _look_of(node: dict[str, Any], outer: Span) -> Span:
    kind = node.get("type", "")
    if kind == "url":
        return replace(outer, link=str(node["url"]))
    if kind == "text_mention":
        return replace(outer, mention=Address(node["user"]["id"]).id)
    return replace(outer, styles=outer.styles | {_STYLES[kind]}) if kind in _STYLES else outer
