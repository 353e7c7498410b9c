"""The kinds of thing that wait in the outbox. Their text is already in their reader's language."""

from enum import IntEnum
from typing import ClassVar, TypeAlias

from msgspec import Struct, field

from sd_core.api.pictures import Picture
from sd_core.ports import Attachment, Button
from sd_core.runtime.system.keys import new_key
from sd_core.text.spans import Text


class Rank(IntEnum):
    """Within a queue, the lowest goes first."""

    REPLY = 0
    CARD = 1
    TALK = 2
    SPARE = 3


class _Item(Struct, kw_only=True, omit_defaults=True):
    rank: ClassVar[Rank] = Rank.TALK

    key: str = field(default_factory=new_key)
    """Shared by the copies of one message in different rooms."""
    stamp: str = field(default_factory=new_key)
    """Unique to this item. Its parcels' ids are made from it."""
    private: bool = False
    text: Text = ()
    thread: str = ""
    campaign: str = ""
    """When that campaign is forgotten, so is this item."""
    source: str = ""
    """The message that caused it. If that message's words are struck, the item is deleted."""
    picture: Picture | None = None
    """One that its campaign keeps. Its `text` is the caption."""


class QueuedReply(_Item, kw_only=True, tag="ReplyLetter"):
    """The bot's own words."""

    rank: ClassVar[Rank] = Rank.REPLY

    buttons: list[Button] = []
    common: int = 0
    """How many of the last buttons are for anyone. A merged message needs them only once."""
    reply_to: str = ""
    prompt: str = ""
    """The token of the choice that an answer to it completes."""
    invite: str = ""
    is_roll: bool = False
    roller: int | None = None
    session: str = ""
    secret: bool = False
    unasked: bool = False
    """Not a reply to its reader's own command, so it may be sent later."""
    only_choices: bool = False
    repeats: bool = False
    """It has someone's own words. It is never merged, so that it can follow them."""
    warn: str = ""
    """The ZM's account. They are told if this secret cannot be delivered."""


class QueuedCard(_Item, kw_only=True, tag="CardLetter"):
    """New text and buttons for the message with this key."""

    rank: ClassVar[Rank] = Rank.CARD

    buttons: list[Button] = []


class QueuedPing(_Item, kw_only=True, tag="PingLetter"):
    """One line that mentions people. It lets replies pass, so that those can still be merged."""

    rank: ClassVar[Rank] = Rank.CARD


class QueuedTalk(_Item, kw_only=True, tag="TalkLetter"):
    """Talk from a linked room."""

    answers: str = ""
    """The key of the message that it replies to."""
    fallback: Text = ()
    """Says in words whom it replies to, for when it is merged with other talk."""
    attachment: Attachment | None = None
    origin: str = ""
    """The platform that has the attachment."""


class QueuedEdit(_Item, kw_only=True, tag="EditLetter"):
    """New text for the words with this key."""

    fallback: Text = ()
    """Sent as a new message if the old one cannot be edited."""


class QueuedDeletion(_Item, kw_only=True, tag="DeletionLetter"):
    """Deletes the words with this key. Its `text` is shown only if that cannot be done."""

    fallback: Text = ()
    """Takes the place of merged talk whose other lines are no longer known."""


class QueuedFile(_Item, kw_only=True, tag="FileLetter"):
    """A file that a rule makes. Its `text` is the caption."""

    name: str
    options: tuple[str, ...] = ()
    language: str = ""
    reader: int = 0
    """The player who asked, if the file must end where they left."""
    reply_to: str = ""


class QueuedTidying(_Item, kw_only=True, tag="TidyLetter"):
    """Takes the used buttons off the message at `ref`."""

    rank: ClassVar[Rank] = Rank.SPARE

    ref: str


class QueuedVoteEnd(QueuedTidying, kw_only=True, tag="VoteEndLetter"):
    """It goes before the vote's result, because a client may show an ended poll anew."""

    rank: ClassVar[Rank] = Rank.REPLY


class QueuedMark(_Item, kw_only=True, tag="MarkLetter"):
    """Reacts to the person's message at `ref`."""

    rank: ClassVar[Rank] = Rank.SPARE

    ref: str


class QueuedReactions(_Item, kw_only=True, tag="ReactionsLetter"):
    """Shows the reactions with this key, as they then stand in the other rooms."""

    rank: ClassVar[Rank] = Rank.SPARE


Item: TypeAlias = (
    QueuedReply
    | QueuedCard
    | QueuedPing
    | QueuedTalk
    | QueuedEdit
    | QueuedDeletion
    | QueuedFile
    | QueuedTidying
    | QueuedVoteEnd
    | QueuedMark
    | QueuedReactions
)


def has_file(item: Item) -> bool:
    is_relayed_file = isinstance(item, QueuedTalk) and item.attachment is not None
    return is_relayed_file or isinstance(item, QueuedFile)
