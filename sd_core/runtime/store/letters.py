"""The kinds of thing that wait in the outbox. Their text is already in their reader's language."""

from enum import IntEnum
from typing import ClassVar, TypeAlias

from msgspec import Struct, field

from sd_core.ports import Attachment, Button
from sd_core.runtime.system.keys import new_key
from sd_core.text import Text


class Rank(IntEnum):
    """Within a queue, the lowest goes first."""

    REPLY = 0
    CARD = 1
    TALK = 2
    SPARE = 3


class _Letter(Struct, kw_only=True, omit_defaults=True, tag=True):
    rank: ClassVar[Rank] = Rank.TALK

    key: str = field(default_factory=new_key)
    """Shared by the copies of one message in different rooms."""
    stamp: str = field(default_factory=new_key)
    """Unique to this letter. Its parcels' ids are made from it."""
    private: bool = False
    text: Text = ()
    thread: str = ""
    campaign: str = ""
    """When that campaign is forgotten, so is this letter."""
    source: str = ""
    """The message that caused it. If that message's words are struck, the letter is deleted."""


class ReplyLetter(_Letter, kw_only=True):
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
    warn: str = ""
    """The ZM's account. They are told if this secret cannot be delivered."""


class CardLetter(_Letter, kw_only=True):
    """New text and buttons for the message with this key."""

    rank: ClassVar[Rank] = Rank.CARD

    buttons: list[Button] = []


class TalkLetter(_Letter, kw_only=True):
    """Talk from a linked room."""

    answers: str = ""
    """The key of the message that it replies to."""
    fallback: Text = ()
    """Says in words whom it replies to, for when it is merged with other talk."""
    attachment: Attachment | None = None
    origin: str = ""
    """The platform that has the attachment."""


class EditLetter(_Letter, kw_only=True):
    """New text for the talk with this key."""

    fallback: Text = ()
    """Sent as a new message if the old one cannot be edited."""


class DeletionLetter(_Letter, kw_only=True):
    """Deletes the talk with this key. Its `text` is sent only if that cannot be done."""


class FileLetter(_Letter, kw_only=True):
    """A file that a rule makes. Its `text` is the caption."""

    name: str
    options: tuple[str, ...] = ()
    language: str = ""
    reply_to: str = ""


class TidyLetter(_Letter, kw_only=True):
    """Takes the used buttons off the message at `ref`."""

    rank: ClassVar[Rank] = Rank.SPARE

    ref: str


class MarkLetter(_Letter, kw_only=True):
    """Reacts to the person's message at `ref`."""

    rank: ClassVar[Rank] = Rank.SPARE

    ref: str


Letter: TypeAlias = (
    ReplyLetter
    | CardLetter
    | TalkLetter
    | EditLetter
    | DeletionLetter
    | FileLetter
    | TidyLetter
    | MarkLetter
)


def has_file(letter: Letter) -> bool:
    is_relayed_file = isinstance(letter, TalkLetter) and letter.attachment is not None
    return is_relayed_file or isinstance(letter, FileLetter)
