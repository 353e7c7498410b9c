"""The contract between the runtime and a chat platform.

The runtime owns storage, queues, order, merging, splitting and retries. An adapter translates,
and knows its platform's rate limits.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from sd_core.ports.inputs import Attachment, Input, Receipt, Standing
from sd_core.ports.outputs import Board, Button, Limits, MenuEntry, Parcel, Undeliverable
from sd_core.text.spans import Text


class Desk(Protocol):
    """The runtime, as one adapter sees it."""

    @property
    def folder(self) -> Path:
        """A folder for this adapter's credentials and keys, which only the owner can read."""

    async def receive(self, said: Input, remember: Mapping[str, str | None] = {}) -> Receipt:
        """Returns once the input, its effects and `remember` are stored in one transaction."""

    async def remember(self, values: Mapping[str, str | None]) -> None:
        """Stores the adapter's own state. None forgets a key.

        A key that ends in a room's id is forgotten along with that room's campaign.
        """

    def recall(self, key: str) -> str | None: ...

    def recall_all(self, prefix: str) -> Mapping[str, str]:
        """All that is stored under the keys that start this way."""

    async def keep_typed(self, address: str, ref: str, text: str) -> None:
        """Stores the adapter's own copy of a message, only for as long as the story keeps it."""

    def typed(self, address: str, ref: str) -> str | None:
        """That copy. Empty if there is none, and None if the story does not keep the message."""

    def listening(self) -> None:
        """Call once logged in and through with whatever was said while the bot was down."""

    def connected(self) -> None:
        """Call after each answer from the platform. It is cheap."""

    def disconnected(self, cause: str, *, refused: bool = False) -> None:
        """Call at each failure to hear the platform. `cause` holds no name, text or credential.

        The runtime logs each cause once.
        `refused` if it answers, but turns the bot away. That often passes, so the operators are
        told only if it goes on, or keeps coming back, for a minute.
        """

    def is_command(self, text: Text) -> bool:
        """Whether the text is written as a command, be it one of this bot's or not."""

    async def post(self, to: str, text: Text, *, private: bool = False) -> None:
        """Queues a notice of the adapter's own."""

    def words(self, key: str, **values: str | int) -> Text:
        """A phrase from `Platform.wording`, or the admin's translation of it."""

    def words_for(self, address: str, key: str, /, **values: str | int) -> Text:
        """The same, in the language of that room or person."""

    def buttons(self, to: str, ref: str) -> Sequence[Button]:
        """The buttons of a message that the bot sent, as they were numbered; else none."""

    def language_of(self, address: str) -> str:
        """The code of the language that it reads. Empty if that is the bot's default."""

    def menu(self, *, private: bool, language: str = "") -> Sequence[MenuEntry]:
        """The commands for a private chat, or for a room with the default rules."""

    def plays(self, account: str, said: Text = ()) -> bool:
        """Whether this account is an operator, has a campaign, or `said` a code that gives one."""

    def conceal(self, secret: str) -> None:
        """Keeps a credential out of the logs. Those in `Platform.secrets` already are."""


class Adapter(ABC):
    """Only `listen` and `send` are required.

    The methods that send raise `RetryLater`, `RateLimited`, `Unreachable` or `Undeliverable`.
    Calls for one room or person never overlap, and none comes before `Desk.listening`.
    """

    limits = Limits()

    @abstractmethod
    async def listen(self) -> None:
        """Hands inputs to the desk until cancelled, then lets go of its connections.

        Waits out passing faults, and raises `Problem` for one that only the admin can mend. At
        start-up that stops the bot. Later, as after any other exception, it is called again.
        """

    @abstractmethod
    async def send(self, parcel: Parcel) -> str:
        """Returns the new message's ref."""

    def delay(self, to: str, *, spare: bool) -> float:
        """Seconds until this address may be sent a message; if `spare`, one that nobody awaits."""
        return 0

    def shared_delay(self, *, spare: bool) -> float:
        """The same for a limit that all addresses share. There, answers to commands go first."""
        return 0

    async def edit(self, ref: str, parcel: Parcel) -> None:
        """Replaces a message's text and buttons."""
        await self.send(parcel)

    async def delete(self, to: str, ref: str) -> None:
        raise Undeliverable("this platform cannot delete messages")

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        """Takes a message's other buttons away, since they are used."""
        return

    async def mark(self, to: str, ref: str) -> None:
        """Reacts to a person's message, to show that its words are kept in the story."""
        return

    async def show_reactions(self, to: str, ref: str, emojis: Sequence[str]) -> None:
        """Replaces those that it shows on a message for the linked rooms. The latest is first."""
        return

    async def leave(self, room: str) -> None:
        """Leaves a room, because an operator asked."""
        raise Undeliverable("this platform cannot leave a room")

    async def standing(self, room: str, account: str) -> Standing | None:
        """Asked before a private message acts on that room's game. None if it cannot be known."""
        return None

    async def forget(self, account: str) -> None:
        """Drops all that the adapter has stored of a person who has asked to be forgotten."""
        return

    def reconfigure(self, settings: Any) -> None:
        """Takes the keys in `Platform.reloadable` from these new settings, or raises `Problem`."""
        return

    async def show_board(self, to: str, board: Board) -> None:
        """Called when a room's game has moved, and the room is quiet."""
        return

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        """Raises `TooLarge` rather than hold more than `limit` bytes."""
        raise Undeliverable("this platform has no files")


class Finding(Struct, frozen=True):
    """A line of `check`'s report. One that is not `ok` says how to mend the fault."""

    ok: bool
    text: str


class Check(Protocol):
    async def __call__(
        self, settings: Any, folder: Path, /, operators: Sequence[str]
    ) -> Sequence[Finding]:
        """Given `Desk.folder` and its operators' ids. It must not disturb a bot that is running."""


class Question(Struct, frozen=True):
    """What `init` asks, to fill one key of the platform's section. Empty answers are left out."""

    key: str
    text: str
    required: bool = True


class Platform(Struct, frozen=True, kw_only=True):
    """What an adapter's `platform` hook declares. Its entry point names its section and ids."""

    title: str
    settings: type[Struct]
    """The section's keys. `__post_init__` may raise ValueError to refuse a value."""
    connect: Callable[[Any, Desk], Adapter]
    """Given the settings. Import the platform's library here, and no sooner."""
    check: Check | None = None
    secrets: tuple[str, ...] = ()
    """Keys whose values are never logged."""
    reloadable: tuple[str, ...] = ()
    """Keys that `Adapter.reconfigure` applies without a restart."""
    account_pattern: str = r"\S+"
    """What follows `PLATFORM:` in an account's id, as a regular expression. For `operators`."""
    account_example: str = "ID"
    questions: tuple[Question, ...] = ()
    ascii_commands: bool = False
    """Only a command in ASCII can be tapped, so one with nothing after it is shown that way."""
    wording: Mapping[str, str] = {}
    """Its phrase `NAME.secret_waits`, if there is one, replaces `secret.waits` for its accounts."""
