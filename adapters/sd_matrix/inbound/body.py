"""What a message says: its text without the quoted reply, and whether it may act."""

import re
from collections.abc import Container, Iterator

from msgspec import Struct, structs

from sd_core.ports import Span, Style, Text, excerpt, plain
from sd_matrix import ids
from sd_matrix.inbound.markup import read_html

_REPLY_FALLBACK = re.compile(r"> (\* )?<@.*\n(>.*\n)*\n?")
_USER_ID = re.compile(r"(@[^\s:@]+:[\w.-]*\w(?::\d+)?)")
_QUOTING = {Style.QUOTE, Style.CODE, Style.PRE}


class Body(Struct):
    msgtype: str = ""
    body: str = ""
    format: str | None = None
    formatted_body: str | None = None
    filename: str | None = None

    def text(self, members: Container[str], *, is_reply: bool = False) -> Text:
        if self.format == "org.matrix.custom.html" and self.formatted_body:
            text = read_html(self.formatted_body)
        else:
            quoted = _REPLY_FALLBACK.match(self.body) if is_reply else None
            text = (Span(self.body[quoted.end() if quoted else 0 :]),)
        return tuple(piece for span in text for piece in _with_mentions(span, members))


def is_quoted(text: Text) -> bool:
    return bool(text) and not _QUOTING.isdisjoint(text[0].styles)


def without_address(text: Text, bot: str) -> Text | None:
    """What follows the bot's name, if the message starts with it."""
    if not text or text[0].mention != ids.to_core(bot):
        return None
    rest = plain(text[1:])
    return excerpt(text[1:], len(rest) - len(rest.lstrip(":, \n\N{NO-BREAK SPACE}")))


def _with_mentions(span: Span, members: Container[str]) -> Iterator[Span]:
    """A client without pills mentions someone by their full id."""
    if span.mention or span.link or "@" not in span.text:
        yield span
        return
    for piece in filter(None, _USER_ID.split(span.text)):
        mention = ids.to_core(piece) if piece in members else ""
        yield structs.replace(span, text=piece, mention=mention)
