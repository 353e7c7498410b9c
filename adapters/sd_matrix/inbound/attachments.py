"""What a message carries besides its text: a file, a sticker, a poll or a place."""

from msgspec import Struct, field

from sd_core.ports import Attachment, Span, Text
from sd_matrix import ids, media
from sd_matrix.client.events import POLL, POLL_RESPONSE, POLL_TEXT, Event, parse_as
from sd_matrix.inbound.body import Body

_MOST_OPTIONS = 20


class _Label(Struct):
    text: str = field(name=POLL_TEXT, default="")


class _Poll(Struct):
    question: _Label = field(default_factory=_Label)
    answers: list[_Label] = []


class _Response(Struct):
    answers: list[str] = []


def attachment(event: Event, body: Body) -> Attachment | None:
    name = (body.filename or body.body)[: ids.LONGEST]
    if body.msgtype == "m.location":
        return Attachment("location", name)
    msgtype = event.type if event.type == "m.sticker" else body.msgtype
    return media.attachment(msgtype, name, event.content) if msgtype in media.KINDS else None


def poll_text(event: Event) -> Text:
    """The question, and then its options."""
    poll = parse_as(event.content.get(POLL), _Poll)
    lines = (each.text[: ids.LONGEST] for each in (poll.question, *poll.answers[:_MOST_OPTIONS]))
    return (Span("📊 " + "\n• ".join(lines)),)


def poll_answer(event: Event) -> str:
    """The id of the option that a response selects. Empty if it takes a vote back."""
    return next(iter(parse_as(event.content.get(POLL_RESPONSE), _Response).answers), "")
