"""A message's text. It is cut to size here, before any other work is done on it."""

import re
from collections.abc import Container, Iterator
from itertools import takewhile

from msgspec import Struct

from sd_core.ports import LONGEST_MESSAGE, Span, Style, Text, excerpt, merged, plain
from sd_matrix import ids
from sd_matrix.inbound.markup import read_html

_REPLY_FALLBACK = re.compile(r"> (\* )?<@.*\n(?:>.*\n)*+\n?")
_USER_ID = re.compile(r"(@[^\s:@]+:[\w.-]*\w(?::\d+)?)")
_MOST_MENTIONS = 100
_QUOTING = {Style.QUOTE, Style.CODE, Style.PRE}
_WORD = re.compile(r"\w")


class Body(Struct):
    """The fields of a message that hold its words."""

    msgtype: str = ""
    body: str = ""
    format: str | None = None
    formatted_body: str | None = None
    filename: str | None = None

    def text(self, members: Container[str], *, is_reply: bool = False) -> Text:
        """A text that is too long keeps one character too many, so that the core can refuse it."""
        if self.format == "org.matrix.custom.html" and self.formatted_body:
            text = read_html(self.formatted_body)
        else:
            quoted = _REPLY_FALLBACK.match(self.body) if is_reply else None
            text = (Span(self.body[quoted.end() if quoted else 0 :][: LONGEST_MESSAGE + 1]),)
        return merged(piece for span in text for piece in _with_mentions(span, members))


def is_quoted(text: Text) -> bool:
    """Whether the first word, which would be a command's name, is in a quotation or in code."""
    first = next((span for span in text if _WORD.search(span.text)), None)
    return first is not None and not _QUOTING.isdisjoint(first.styles)


def split_quotation(text: Text) -> tuple[Text, Text]:
    """The quotation that a reply starts with, and the rest. A quotation alone stays the text."""
    quoted = tuple(takewhile(lambda span: Style.QUOTE in span.styles, text))
    rest = _without_leading(text[len(quoted) :], "\n")
    if not (quoted and rest):
        return (), text
    return tuple(Span(s.text, s.styles - {Style.QUOTE}, s.link) for s in quoted), rest


def without_address(text: Text, bot: str) -> Text | None:
    """What follows the bot's name, if the message starts with it."""
    if not text or text[0].part or text[0].mention != ids.to_core(bot):
        return None
    return _without_leading(text[1:], ":, \n\N{NO-BREAK SPACE}")


def as_command(addressed: Text) -> Text:
    """What is said to the bot needs no `!`. A number or an aside stays what it is."""
    if not (words := plain(addressed).strip()):
        return (Span("!help"),)
    return merged((Span("!"), *addressed)) if words[0].isalpha() else addressed


def _without_leading(text: Text, characters: str) -> Text:
    whole = plain(text)
    return excerpt(text, len(whole) - len(whole.lstrip(characters)))


def _with_mentions(span: Span, members: Container[str]) -> Iterator[Span]:
    """A client without pills mentions someone by their full id."""
    if span.mention or span.link or "@" not in span.text:
        yield span
        return
    for piece in _USER_ID.split(span.text, _MOST_MENTIONS):
        yield Span(piece, span.styles, mention=ids.to_core(piece) if piece in members else "")
