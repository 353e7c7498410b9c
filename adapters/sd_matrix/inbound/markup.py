"""Reads a message's HTML as spans, with its lines and words as the sender saw them.

The work is linear in the size of the HTML. Python's `HTMLParser` is not used, because in some
versions it takes quadratic time on tags that are never closed.
"""

import html
import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote

from sd_core.ports import LONGEST_MESSAGE, Span, Style, Text, excerpt, merged, plain
from sd_matrix import ids

MOST_TAGS = 2000
"""After this many, the rest of a message is read without its formatting."""

# As in a browser, a tag that is never closed runs to the end. So no text is scanned twice.
_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | < (?P<end>/)? (?P<name>[a-z][^\s/>]*+)
      (?P<attributes> (?: [^>=]++ | =\s*+ (?:"[^"]*+"? | '[^']*+'?)? )*+ ) >?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_HUGE_NUMBER = re.compile("&#[0-9]{20,};?")
_SPOILER = "data-mx-spoiler"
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
# How many line breaks come before and after a block.
_BLOCKS = {"p": 2} | dict.fromkeys(
    ("div", "pre", "blockquote", "ul", "ol", "li", "tr", "details", "summary", *_HEADINGS), 1
)
_PILL = re.compile(r"(?:https://matrix\.to/#/@|matrix:u/)([^\s:/?]+:[^\s/?]+)(?:\?.*)?")
_LONGEST_LINK = 2000


@dataclass
class _Element:
    """An open tag, with the look that it and the tags around it give to text."""

    name: str = ""
    styles: frozenset[Style] = frozenset()
    link: str = ""
    mention: str = ""
    next_item: int = 1


def read_html(source: str) -> Text:
    """At most one character more than `LONGEST_MESSAGE`."""
    reader, at = _Reader(), 0
    for count, tag in enumerate(_TAG.finditer(source)):
        if count == MOST_TAGS:
            # If a spoiler may be among the tags that are skipped, all the rest is covered.
            reader.start("span", {_SPOILER: ""} if _SPOILER in source[at:].lower() else {})
            break
        reader.text(_unescape(source[at : tag.start()]))
        at = tag.end()
        if tag["end"]:
            reader.end(tag["name"].lower())
        elif tag["name"]:
            reader.start(tag["name"].lower(), _attributes(tag["attributes"]))
    reader.text(_unescape(_TAG.sub(" ", source[at:])))
    text = merged(reader.spans)
    return excerpt(text, 0, min(len(plain(text).rstrip()), LONGEST_MESSAGE + 1))


def _unescape(text: str) -> str:
    # Python refuses a character's number if it has thousands of digits.
    return html.unescape(_HUGE_NUMBER.sub("\N{REPLACEMENT CHARACTER}", text))


def _attributes(source: str) -> dict[str, str]:
    return {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(source)}


class _Reader:
    """Collects spans from tags and text, given in order."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self._open = [_Element()]
        self._depth: Counter[str] = Counter()
        self._breaks = 0
        """Line breaks to add before the next word."""
        self._bullet = ""
        self._room_for_links = LONGEST_MESSAGE
        """Each span of a link repeats its address, so the addresses have a limit of their own."""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "br":
            self._breaks += 1
        elif name == "hr":
            self._breaks = 2
        elif name == "img":
            self._push(name, attributes)
            self.text(_unescape(attributes.get("alt", "")))
            self.end(name)
        else:
            self._breaks = max(self._breaks, _BLOCKS.get(name, 0))
            if name == "li":
                self._bullet = self._next_bullet()
            self._push(name, attributes)

    def end(self, name: str) -> None:
        if name in ("td", "th"):
            self.text(" ")
        if self._depth[name]:
            closed = ""
            while closed != name:
                closed = self._open.pop().name
                self._depth[closed] -= 1
            self._breaks = max(self._breaks, _BLOCKS.get(name, 0))

    def text(self, text: str) -> None:
        if (self._breaks or not self.spans) and not self._depth["pre"]:
            text = text.lstrip(" \r\n")
        if not text or self._depth["mx-reply"]:
            return
        look = self._open[-1]
        if self._breaks and self.spans:
            last = self.spans[-1]
            breaks = "\n" * (self._breaks - last.text.endswith("\n"))
            self.spans.append(Span(breaks, last.styles & look.styles))
        self._room_for_links -= len(look.link)
        link = look.link if self._room_for_links >= 0 else ""
        self.spans += Span(self._bullet, look.styles), Span(text, look.styles, link, look.mention)
        self._breaks, self._bullet = 0, ""

    def _push(self, name: str, attributes: dict[str, str]) -> None:
        outer = self._open[-1]
        element = _Element(name, outer.styles, outer.link, outer.mention)
        if name in _STYLES:
            element.styles |= {_STYLES[name]}
        if _SPOILER in attributes:
            element.styles |= {Style.SPOILER}
        if Style.PRE in element.styles:
            element.styles -= {Style.CODE}
        if name == "a":
            element.link, element.mention = _target(attributes.get("href", ""))
        if (first := attributes.get("start", "")[:9]).isdecimal():
            element.next_item = int(first)
        self._open.append(element)
        self._depth[name] += 1

    def _next_bullet(self) -> str:
        if self._open[-1].name != "ol":
            return "- "
        self._open[-1].next_item += 1
        return f"{self._open[-1].next_item - 1}. "


def _target(href: str) -> tuple[str, str]:
    """A link's address, or else the account that it mentions."""
    link = _unescape(href) if len(href) <= _LONGEST_LINK else ""
    pill = _PILL.fullmatch(unquote(link))
    return ("", ids.to_core(f"@{pill[1]}"[: ids.LONGEST])) if pill else (link, "")
