"""What a homeserver sends, in as much detail as the bot reads.

The server checks an event's outer fields, but the sender can put anything in its content. So
content is read through `parse_as`, and a malformed event affects no other.
"""

from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, ValidationError, convert, field

from sd_matrix import ids

Json = dict[str, Any]
T = TypeVar("T", bound=Struct)
_EventId = Annotated[str, Meta(max_length=ids.LONGEST)]
ENCRYPTED = "m.room.encrypted"
POLL, POLL_RESPONSE = "org.matrix.msc3381.poll.start", "org.matrix.msc3381.poll.response"
POLL_TEXT = "org.matrix.msc1767.text"
MALFORMED = (
    AssertionError, AttributeError, LookupError, RecursionError, TypeError, ValueError,
)  # fmt: skip
"""What nio, vodozemac and Python's own parsers raise on malformed content."""


def parse_as(content: object, shape: type[T]) -> T:
    """The content as that struct. If it does not fit, the struct's defaults."""
    try:
        return convert(content, shape, strict=False)
    except ValidationError:
        return shape()


class Member(Struct):
    membership: str = "leave"
    displayname: Any = None


class Target(Struct):
    event_id: _EventId = ""


class Relation(Struct):
    """How an event refers to another: as a reply, an edit, a reaction or part of a thread."""

    rel_type: str = ""
    event_id: _EventId = ""
    key: str = ""
    is_falling_back: bool = False
    in_reply_to: Target = field(name="m.in_reply_to", default_factory=Target)

    @property
    def thread(self) -> str:
        return self.event_id if self.rel_type == "m.thread" else ""

    @property
    def reply_to(self) -> str:
        """In a thread, a message that is not a reply still points at the message before it."""
        return "" if self.thread and self.is_falling_back else self.in_reply_to.event_id


class Event(Struct):
    """An event in a room."""

    type: str
    sender: str
    content: Json = {}
    event_id: str = ""
    origin_server_ts: int = 0
    state_key: str | None = None
    redacts: Any = None
    unsigned: Json = {}

    @property
    def relation(self) -> Relation:
        return parse_as(self.content.get("m.relates_to", {}), Relation)

    @property
    def redacted(self) -> str:
        """The event that this redacts. Room version 11 moved it into the content."""
        target = self.redacts or self.content.get("redacts")
        is_redaction = self.type == "m.room.redaction" and isinstance(target, str)
        return str(target)[: ids.LONGEST] if is_redaction else ""

    @property
    def latest_edit(self) -> "Event | None":
        """The server adds it to an event that is fetched by its id."""
        try:
            edit = convert(self.unsigned["m.relations"]["m.replace"], Event)
        except (*MALFORMED, ValidationError):
            return None
        return edit if edit.sender == self.sender else None

    @property
    def memberships(self) -> tuple[str, str]:
        """Of the user in `state_key`, before and after. Empty for any other type of event."""
        if self.type != "m.room.member":
            return "", ""
        before = parse_as(self.unsigned.get("prev_content"), Member)
        return before.membership, parse_as(self.content, Member).membership

    def joins(self, user: str) -> bool:
        """Whether the user enters the room. A change of name, also sent as a join, is not that."""
        before, now = self.memberships
        return self.state_key == user and before != "join" == now

    def removes(self, user: str) -> bool:
        before, now = self.memberships
        return self.state_key == user and before == "join" != now


class Events(Struct):
    events: list[Event] = []
    limited: bool = False
    prev_batch: str = ""


class RoomUpdate(Struct):
    state: Events = field(default_factory=Events)
    timeline: Events = field(default_factory=Events)


class Unchecked(Struct):
    """Events from another server, which the bot's homeserver may not have checked."""

    events: list[Any] = []


class Invited(Struct):
    invite_state: Unchecked = field(default_factory=Unchecked)


class RoomUpdates(Struct):
    join: dict[str, RoomUpdate] = {}
    leave: dict[str, RoomUpdate] = {}
    invite: dict[str, Invited] = {}


class DeviceLists(Struct):
    changed: list[str] = []
    left: list[str] = []


class Batch(Struct):
    """The answer to one sync."""

    next_batch: str
    rooms: RoomUpdates = field(default_factory=RoomUpdates)
    to_device: Unchecked = field(default_factory=Unchecked)
    device_lists: DeviceLists = field(default_factory=DeviceLists)
    device_one_time_keys_count: dict[str, int] = {}
    """A server may leave out a count of zero."""
    device_unused_fallback_key_types: list[str] | None = None
    """None if the server has no fallback keys."""


class Page(Struct):
    chunk: list[Event]
    end: str | None = None
