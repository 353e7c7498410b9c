"""What adapters hand in.

Rooms and accounts have ids of the form `PLATFORM:KEY`, and no room shares its id with an account.
A room whose id is `PARENT/KEY` opens, closes and moves with its parent. Every input has an `id`
that is unique on its platform and the same when delivered again: it takes effect once.
"""

from enum import StrEnum

from msgspec import Struct

from sd_core.text.spans import Text


class Account(Struct, frozen=True):
    """A person on one platform."""

    id: str
    name: str
    """For display only."""
    handle: str = ""
    """What others type to mention it, with the `@`."""
    language: str = ""
    """The language tag of the person's client, if the platform tells it."""


class Room(Struct, frozen=True):
    """A group chat, or a topic in one."""

    id: str
    name: str
    encrypted: bool = False
    hears_talk: bool = True
    """False if the platform shows the bot only commands, and replies to its own messages."""


class Attachment(Struct, frozen=True):
    """A file that its own adapter can download, or something that cannot cross, by name."""

    kind: str
    """`image`, `voice`, `audio`, `video` or `file`; anything else (`poll`) is only announced."""
    name: str
    source: str = ""
    """Whatever `Adapter.download` needs. Empty if there is nothing to download."""
    media_type: str = "application/octet-stream"
    size: int | None = None
    spoiler: bool = False
    """Its sender covered it."""
    seconds: float | None = None
    width: int | None = None
    height: int | None = None
    sticker: bool = False
    """An image that is a gesture, so it is not kept with talk."""


class Message(Struct, frozen=True, kw_only=True, tag=True):
    """Someone said something."""

    id: str
    ref: str
    """The platform's id for this message within its room, as `Adapter.send` returns them."""
    sender: Account
    room: Room | None
    """None for a direct message."""
    text: Text
    """With any `@thisbot` taken off the command, and any quoted reply stripped."""
    admin: bool = False
    addressed: bool = False
    """It names this bot, so even an unknown command deserves an answer."""
    inert: bool = False
    """A forward, a notice, another bot's command: it may be relayed, but never acts."""
    anonymous: bool = False
    """No person stands behind it, so its commands are refused."""
    tappable: bool = False
    """One stray tap can send a bare command here, so grave ones are confirmed first."""
    reply_to: str = ""
    reply_to_sender: Account | None = None
    """Who wrote the message replied to, unless it was the bot."""
    replied_text: Text = ()
    """The whole text of the message replied to. It is needed only when this one is a command."""
    replied_attachment: Attachment | None = None
    """The file of the message replied to. It too is needed only for a command."""
    quotation: Text = ()
    """The part of the message replied to that the sender chose to quote."""
    forwarded_from: str = ""
    """The name of a forward's author."""
    thread: str = ""
    attachment: Attachment | None = None
    sent_at: float | None = None


class Press(Struct, frozen=True, kw_only=True, tag=True):
    """A choice was taken, by a button or a reaction."""

    id: str
    ref: str
    """The message that carried the choice."""
    sender: Account
    room: Room | None
    token: str
    admin: bool = False
    thread: str = ""
    acknowledged: bool = False
    """The adapter shows the receipt's `notice` itself, so a refusal needs no message."""
    sent_at: float | None = None


class Edit(Struct, frozen=True, kw_only=True, tag=True):
    """The author changed a message. Its copies and its kept words follow.

    It acts only if it mends a command that was unknown or refused, or a page that was too short.
    """

    id: str
    ref: str
    sender: Account
    room: Room | None
    """None in a private chat."""
    text: Text
    quotation: Text = ()


class Deletion(Struct, frozen=True, kw_only=True, tag=True):
    """A message was deleted. Its copies and its kept words are deleted too."""

    id: str
    ref: str
    room: Room | Account
    """The account, for a private chat."""


class Reaction(Struct, frozen=True, kw_only=True, tag=True):
    """Someone in a room reacted to a message, and took no choice by it. It crosses the bridge."""

    id: str
    ref: str
    own_ref: str
    """A `Deletion` of this ref takes it back, and a later reaction with it takes its place."""
    sender: Account
    room: str
    """The message may be in a room under this one."""
    emoji: str
    """Empty to take it back."""


class Opened(Struct, frozen=True, kw_only=True, tag=True):
    """The bot was added to a room or greeted: it says hello, and sends what was waiting."""

    id: str
    place: Room | Account
    notes: Text = ()
    """Follows the welcome: what missing rights will prevent, for instance."""
    quiet: bool = False
    """Only something about the room has changed, so there is no hello. The board is shown anew."""


class Closed(Struct, frozen=True, kw_only=True, tag=True):
    """The bot was removed from a room: its queue waits, and so does a clock that nobody sees."""

    id: str
    room: str
    alone: bool = False
    """The rooms under it stay open."""


class Moved(Struct, frozen=True, kw_only=True, tag=True):
    """A room has a new id, and keeps its campaign and queue. Saying so twice is harmless."""

    id: str
    old: str
    new: str


class Standing(StrEnum):
    """Where a person stands with a room."""

    PRESENT = "present"
    LEFT = "left"
    """They left or were removed, and may come back."""
    BANNED = "banned"


class Membership(Struct, frozen=True, kw_only=True, tag=True):
    """A person entered or left a room, and the rooms under it. Saying so twice is harmless."""

    id: str
    room: str
    account: str
    standing: Standing
    late: bool = False
    """It was found out by asking, so nobody knows when it happened."""


Input = Message | Press | Edit | Deletion | Reaction | Opened | Closed | Moved | Membership
"""All that `Desk.receive` takes."""


class Receipt(Struct, frozen=True):
    """What came of an input."""

    accepted: bool | None = None
    """False if refused; None if it was not a command for this bot, or was seen before."""
    notice: str = ""
    """For a press: a line for the presser alone, with the refusal or what the card now says."""
