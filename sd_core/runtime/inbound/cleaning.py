"""Makes an input safe to work on, whichever adapter it came from."""

import json
from typing import Any, TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from sd_core.ports import Account, Attachment, Input, Room
from sd_core.text.spans import LONGEST_MESSAGE, Span, Style, Text, excerpt, plain
from sd_core.text.spelling import visible, without_piled_marks

MOST_SPANS = 500
"""The most changes of style in a message. The rest of its text is plain."""
LONGEST_NAME = 200
LONGEST_LINK = 2000
_LONGEST_HANDLE = 255
_MARGIN = 100

I = TypeVar("I", bound=Input)  # noqa: E741


def cleaned(said: I) -> I:
    changes = {name: _clean(name, getattr(said, name)) for name in said.__struct_fields__}
    return _encodable(replace(said, **changes))


def bounded(text: Text) -> Text:
    """A text that is too long stays a little too long, so that a command is still refused."""
    if sum(len(span.text) for span in text) > LONGEST_MESSAGE + _MARGIN:
        text = (*excerpt(text, 0, LONGEST_MESSAGE + _MARGIN - 1), Span("…"))
    if len(text) > MOST_SPANS:
        rest = text[MOST_SPANS - 1 :]
        # What its sender covered must stay covered.
        covered = frozenset({Style.SPOILER}) & {style for span in rest for style in span.styles}
        text = (*text[: MOST_SPANS - 1], Span(plain(rest), covered))
    return tuple(map(_bounded_span, text))


def _bounded_span(span: Span) -> Span:
    link = span.link if len(span.link) <= LONGEST_LINK else ""
    return replace(span, text=without_piled_marks(span.text), link=link)


def _clean(field: str, value: Any) -> Any:
    match value:
        case tuple():
            return bounded(value)
        case Account():
            return _with_visible_name(
                replace(value, name=_name(value.name), handle=value.handle[:_LONGEST_HANDLE])
            )
        case Room() | Attachment():
            return replace(value, name=_name(value.name))
    return _name(value) if field == "forwarded_from" else value


def _name(name: str) -> str:
    return without_piled_marks(name[:LONGEST_NAME])


def _with_visible_name(account: Account) -> Account:
    if visible(account.name):
        return account
    handle = visible(account.handle).removeprefix("@")
    return replace(account, name=handle or f"#{crc32(account.id.encode()) % 10_000:04}")


def _encodable(said: I) -> I:
    """Half a surrogate pair can arrive in any text, and could be neither stored nor sent."""
    try:
        msgspec.json.encode(said)
    except UnicodeEncodeError:
        whole = json.dumps(msgspec.to_builtins(said), ensure_ascii=False).encode(errors="replace")
        return msgspec.json.decode(whole, type=type(said))
    return said
