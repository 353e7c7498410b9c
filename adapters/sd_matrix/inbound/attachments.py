"""What a message carries besides its text: a file, a sticker, a poll or a place."""

from typing import Any

from msgspec import Struct, field

from sd_core.ports import Attachment, Span, Text
from sd_matrix import ids, media
from sd_matrix.client.events import Event, Json, parse_as
from sd_matrix.inbound.body import Body

POLLS = {"m.poll.start": "m.poll", "org.matrix.msc3381.poll.start": "org.matrix.msc3381.poll.start"}
"""For each type of event that starts a poll, the field that holds the poll."""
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


def attachment(event: Event, body: Body) -> Attachment | None:
    name = (body.filename or body.body)[: ids.LONGEST]
    if event.type in POLLS:
        return Attachment("poll", _poll(event).question.text or name.partition("\n")[0])
    if body.msgtype == "m.location":
        return Attachment("location", name)
    msgtype = event.type if event.type == "m.sticker" else body.msgtype
    return media.attachment(msgtype, name, event.content) if msgtype in media.KINDS else None


def poll_options(event: Event) -> Text:
    options = (parse_as(answer, _Label).text for answer in _poll(event).answers[:_MOST_OPTIONS])
    lines = "\n".join(f"- {option}" for option in options)
    return (Span(lines),) if lines else ()


def _poll(event: Event) -> _Poll:
    content: Json = event.content.get(POLLS[event.type], {})
    return parse_as(content, _Poll)
