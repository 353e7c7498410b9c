"""What adapters are asked to send, and how they say that they could not."""

from msgspec import Struct

from sd_core.text.spans import Text


class Button(Struct, frozen=True):
    """A choice under a message."""

    label: str
    command: str
    """The line that it stands for, written with `/`."""
    token: str
    """At most 32 ASCII characters, to be handed back in a `Press`."""
    owner: str = ""
    """The one account that may take it, if only one may."""
    asks: bool = False
    """Taking it puts a question, whose answer completes the command."""
    optional: bool = False
    """The game does not wait for it, so it is not worth a message of its own."""
    translated: str = ""
    """The command in the reader's words, if those are not English."""
    terms: str = ""
    """The end of the label, if that gives a chance, a cost or stakes."""
    main: bool = False
    danger: bool = False
    """It kills, or ends something for good."""
    vote: str = ""
    """The question, if it is one answer to a vote. `Adapter.keep_buttons` tells of the end."""

    @property
    def deed(self) -> str:
        """The label without its terms."""
        return self.label.removesuffix(f" · {self.terms}")


class File(Struct, frozen=True):
    """A file to send."""

    kind: str
    """`image`, `voice`, `audio`, `video` or `file`."""
    name: str
    media_type: str
    content: bytes
    spoiler: bool = False
    """It must arrive covered, or after a warning."""
    seconds: float | None = None
    width: int | None = None
    height: int | None = None


class Parcel(Struct, frozen=True, kw_only=True):
    """One message, already merged or split to fit the adapter's `Limits`."""

    id: str
    """The same on every attempt, also after a restart: fit for a transaction id."""
    to: str
    """A room's id, or an account's if `private`."""
    private: bool = False
    text: Text
    buttons: tuple[Button, ...] = ()
    reply_to: str = ""
    follows: bool = False
    """It is an answer that comes directly after the message at `reply_to`."""
    thread: str = ""
    relayed: bool = False
    """Table talk from another room, rather than the referee's own words."""
    prompt: bool = False
    """It asks whomever it mentions or answers for a reply."""
    invite: str = ""
    """An account that should be shown how to open a private chat, where that takes a step."""
    secret: bool = False
    """It holds a secret of the game, which the platform should protect if it can."""
    session: str = ""
    """It changes with each session of a game, so that something can be explained once in each."""
    file: File | None = None
    """With a file, `text` is its caption and fits `Limits.caption`."""

    @property
    def quotes(self) -> str:
        """The ref of the message to show above it, if any."""
        return "" if self.follows else self.reply_to


class MenuEntry(Struct, frozen=True):
    """A command, without its `/`, and its line of help."""

    command: str
    about: str


class Board(Struct, frozen=True):
    """How a room's game stands, and the commands that its rules allow."""

    text: Text
    menu: tuple[MenuEntry, ...]


class Limits(Struct, frozen=True):
    """What one message on a platform can hold."""

    size: int = 4000
    """UTF-16 units of text in a message."""
    marks: int = 90
    """Styles, links and mentions in a message."""
    buttons: int = 20
    """Replies are merged only up to this many buttons. One reply never has more than 20."""
    caption: int = 1000
    shuffle_private: bool = False
    """Others can see which button was taken, so private choices come in a random order."""
    choices: int = 20
    """A reply with more choices shows some, and a last one that leads to the rest."""
    numbered: bool = False
    """Choices are shown as a numbered list, so a bare number can take one."""
    costly_buttons: bool = False
    """Each button or edit counts as a message. Routine choices and toggles are then left out."""
    reactions: bool = False
    """`Adapter.mark` works, so words that a room has just read need not be repeated."""
    board_every: float = 0
    """The fewest seconds between two changes of a board, but for a death or a new sanctuary."""
    pings: bool = False
    """A mention notifies, so it comes in a line of its own after the reply, and only in a room."""
    screen: int = 0
    """Lines on a phone. A turn that is taller comes as two messages: the result, then the scene."""


class RetryLater(Exception):
    """A passing fault: the same parcel is tried again, and its queue keeps its order."""


class RateLimited(Exception):
    """The platform took nothing and asked for a pause, which the adapter's delays now report."""


class Unreachable(Exception):
    """This person or room cannot be written to until they get in touch. Their queue waits."""


class TopicClosed(Unreachable):
    """Only this one address cannot be written to. The rooms above and under it are not affected."""


class Uninvited(Unreachable):
    """This person takes no invitation from the bot, so they must open the private chat."""


class Undeliverable(Exception):
    """This can never be sent, changed or downloaded. It is logged, and the queue moves on."""


class TooLarge(Undeliverable):
    """A download would pass its limit."""
