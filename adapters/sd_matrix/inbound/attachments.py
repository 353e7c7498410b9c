"""What a message carries besides its text: a file, a sticker, a poll or a place."""

from typing import Any

from msgspec import Struct, field

from sd_core.ports import Attachment, Span, Text
from sd_matrix import ids, media
from sd_matrix.client.events import Event, parse_as
from sd_matrix.inbound.body import Body

POLLS = {"m.poll.start": "m.poll", "org.matrix.msc3381.poll.start": "org.matrix.msc3381.poll.start"}
"""For each type of event that starts a poll, the field that holds the poll."""
POLL_RESPONSES = ("m.poll.response", "org.matrix.msc3381.poll.response")
_MOST_OPTIONS = 20


class _Plain(Struct):
    body: str = ""


class _Label(Struct):
    """A poll's question or option, in the stable or the older form."""

    stable: list[_Plain] = field(name="m.text", default_factory=list)
    older: str = field(name="org.matrix.msc1767.text", default="")

    @property
    def text(self) -> str:
        return (self.stable[-1].body if self.stable else self.older)[: ids.LONGEST]


class _Poll(Struct):
    question: _Label = field(default_factory=_Label)
    answers: list[Any] = []


class _Selections(Struct):
    answers: list[str] = []


class _Response(Struct):
    stable: list[str] = field(name="m.selections", default_factory=list)
    older: _Selections = field(name=POLL_RESPONSES[1], default_factory=_Selections)


def attachment(event: Event, body: Body) -> Attachment | None:
    name = (body.filename or body.body)[: ids.LONGEST]
    if body.msgtype == "m.location":
        return Attachment("location", name)
    msgtype = event.type if event.type == "m.sticker" else body.msgtype
    return media.attachment(msgtype, name, event.content) if msgtype in media.KINDS else None


def poll_text(event: Event) -> Text:
    """The question, and then its options."""
    poll = parse_as(event.content.get(POLLS[event.type], {}), _Poll)
    options = (parse_as(answer, _Label).text for answer in poll.answers[:_MOST_OPTIONS])
    return (Span("\n• ".join([f"📊 {poll.question.text}", *options])),)


def poll_answer(event: Event) -> str:
    """The id of the option that a response selects. Empty if it takes a vote back."""
    response = parse_as(event.content, _Response)
    return next(iter(response.stable or response.older.answers), "")
