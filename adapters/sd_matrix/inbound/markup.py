"""Reads a message's HTML as spans, with its lines and words as the sender saw them."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote

from msgspec import structs

from sd_core.ports import Span, Style, Text, excerpt, plain
from sd_matrix import ids

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_STYLES = {
    **dict.fromkeys(("b", "strong"), Style.BOLD),
    **dict.fromkeys(_HEADINGS, Style.BOLD),
    **dict.fromkeys(("i", "em"), Style.ITALIC),
    **dict.fromkeys(("u", "ins"), Style.UNDERLINE),
    **dict.fromkeys(("s", "del", "strike"), Style.STRIKE),
    "code": Style.CODE,
    "pre": Style.PRE,
    "blockquote": Style.QUOTE,
}
# How many line breaks set a block off.
_BLOCKS = {"p": 2} | dict.fromkeys(
    ("div", "pre", "blockquote", "ul", "ol", "li", "tr", "details", "summary", *_HEADINGS), 1
)
_PILL = re.compile(r"(?:https://matrix\.to/#/@|matrix:u/)([^\s:/?]+:[^\s/?]+)(?:\?.*)?")
_DEEPEST = 100


@dataclass
class _Tag:
    name: str
    style: Style | None = None
    href: str = ""
    next_item: int = 1


def read_html(html: str) -> Text:
    reader = _Reader()
    # Python's parser raises on a marked section that it does not know, and Matrix allows none.
    reader.feed(html.replace("<![", "&lt;!["))
    reader.close()
    return excerpt(tuple(reader.spans), 0, len(plain(tuple(reader.spans)).rstrip()))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.spans: list[Span] = []
        self._open: list[_Tag] = []
        self._breaks = 0
        """Line breaks that are owed before the next word."""
        self._bullet = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag == "br":
            self._breaks += 1
        elif tag == "hr":
            self._breaks = 2
        elif tag == "img":
            self.handle_data(attributes.get("alt", ""))
        elif len(self._open) < _DEEPEST:
            self._breaks = max(self._breaks, _BLOCKS.get(tag, 0))
            if tag == "li":
                self._bullet = self._next_bullet()
            style = Style.SPOILER if "data-mx-spoiler" in attributes else _STYLES.get(tag)
            start = attributes.get("start", "")[:9]
            first = int(start) if start.isdecimal() else 1
            self._open.append(_Tag(tag, style, attributes.get("href", ""), first))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self.handle_data(" ")
        if self._inside(tag):
            while self._open.pop().name != tag:
                pass
            self._breaks = max(self._breaks, _BLOCKS.get(tag, 0))

    def handle_data(self, data: str) -> None:
        if self._inside("mx-reply"):
            return
        if (self._breaks or not self.spans) and not self._inside("pre"):
            data = data.lstrip(" \r\n")
        if not data:
            return
        if self._breaks and self.spans:
            had = self.spans[-1].text.endswith("\n")
            self._add(Span("\n" * (self._breaks - had), self.spans[-1].styles & self._styles()))
        self._add(Span(self._bullet))
        self._breaks, self._bullet = 0, ""
        href = next((tag.href for tag in reversed(self._open) if tag.name == "a"), "")
        if pill := _PILL.fullmatch(unquote(href)):
            self._add(Span(data, self._styles(), mention=ids.to_core(f"@{pill[1]}")))
        else:
            self._add(Span(data, self._styles(), link=href))

    def _add(self, span: Span) -> None:
        if self.spans and structs.replace(self.spans[-1], text=span.text) == span:
            self.spans[-1] = structs.replace(span, text=self.spans[-1].text + span.text)
        elif span.text:
            self.spans.append(span)

    def _styles(self) -> frozenset[Style]:
        styles = frozenset(tag.style for tag in self._open if tag.style)
        return styles - {Style.CODE} if Style.PRE in styles else styles

    def _inside(self, name: str) -> bool:
        return any(tag.name == name for tag in self._open)

    def _next_bullet(self) -> str:
        if not self._open or self._open[-1].name != "ol":
            return "- "
        self._open[-1].next_item += 1
        return f"{self._open[-1].next_item - 1}. "
