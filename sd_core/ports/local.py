"""The contract for a table on this machine, which unlike a chat may load dice and move time."""

from collections.abc import Sequence
from mimetypes import guess_type
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from sd_core.ports.inputs import Attachment, Input
from sd_core.ports.outputs import MenuEntry, Parcel
from sd_core.text.spans import Text


def attachment_at(path: Path) -> Attachment:
    """A file on this machine, for a message to a `LocalGame`."""
    media_type = guess_type(path.name)[0] or "application/octet-stream"
    kind = "image" if media_type.startswith("image/") else "file"
    return Attachment(kind, path.name, str(path.absolute()), media_type)


class Sent(Struct, frozen=True):
    """A message as it was delivered."""

    ref: str
    parcel: Parcel


class Played(Struct, frozen=True):
    """All that came of one input, or of some time passing."""

    accepted: bool | None
    outcome: str | None
    dice: list[int]
    sent: list[Sent]


class LocalGame(Protocol):
    """The referee, as a terminal sees it."""

    def receive(self, said: Input) -> Played: ...

    def load_dice(self, faces: Sequence[int]) -> None:
        """Replaces the queue of coming faces. When it is empty the dice are real."""

    def seed(self, seed: int) -> None:
        """From now on, the dice that are not loaded and all draws follow from this number."""

    def wait(self, seconds: float) -> Played:
        """That much time passes, and each deadline in it fires at its own moment."""

    def restart(self, seconds: float) -> Played:
        """The referee stops, is down that long, and starts again from what it stored."""

    def state(self) -> dict[str, Any] | None:
        """The ZM's view of the campaign last concerned, as `play --json` prints it."""

    def next_deadline(self) -> float | None:
        """Seconds until something happens by itself."""

    def board(self, room: str) -> Text:
        """How a room's game stands, as anyone may see it. Empty if it has none."""

    def menu(self, room: str) -> Sequence[MenuEntry]: ...

    def vocabulary(self, room: str) -> Sequence[str]:
        """Names and words that commands in that room may take."""


class Terminal(Protocol):
    """What an adapter's `terminal` hook returns, to serve the `play` command."""

    def __call__(self, game: LocalGame, *, script: str | None, json: bool, sample: bool) -> None:
        """Plays the script at that path, else standard input. Raises `Problem` for a bad line."""
