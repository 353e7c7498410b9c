"""One table of commands drives the parser, `/help`, the menus and the manual."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from sd_core.text.spans import Text

if TYPE_CHECKING:
    from sd_core.api.step import Step

S = TypeVar("S", bound="Step")


class Who(StrEnum):
    """Who may send a command."""

    ANYONE = "anyone"
    PLAYER = "player"
    """The ZM is one too."""
    ZM = "zm"
    ZM_OR_ADMIN = "zm_or_admin"


class When(StrEnum):
    """What a command needs of the campaign."""

    ALWAYS = "always"
    CAMPAIGN = "campaign"
    """There is one, perhaps finished."""
    UNFINISHED = "unfinished"
    SESSION = "session"
    """One is in progress, paused or not."""


class Which(StrEnum):
    """Which of its sender's campaigns a command is for, when it is sent in private."""

    CHOSEN = "chosen"
    """The one that they chose in that chat."""
    RUNNING = "running"
    """Their only unfinished one. With several, they are asked every time."""
    WRITING = "writing"
    """Like `RUNNING` when it has words to keep, and otherwise like `CHOSEN`."""
    WRITTEN = "written"
    """The one that keeps the words that it is about. It works for a player who is out, too."""
    ALL = "all"
    """It is about the sender, and runs in no campaign."""
    NONE = "none"
    """It does not depend on a campaign, so nobody is asked."""


class Call(Struct, frozen=True):
    """A command as it was parsed."""

    name: str
    text: str = ""
    """All that follows the name, as typed."""
    emphasis: str = ""
    """The first underlined or bold passage of the text."""
    colon: bool = False
    """A colon stood right after the name."""
    formatted: Text = ()
    """The text with its styles, if it has any."""
    language: str = "en"
    """That of its text. Its name is in English by the time that a rule sees it."""
    offered: bool = False
    """It comes from a choice, which is written in English, and perhaps an answer to that."""
    spaced: bool = False
    """A space stood before the name, so this is a command only if the name is exact."""
    later: tuple["Call", ...] = ()
    """The commands that start later lines of the message. Each has the rest of its own line."""
    word: str = ""
    """From the name up to the first space, as typed."""


class Command(Struct, frozen=True):
    """What `command` makes, for `Variant.commands`."""

    name: str
    usage: str
    who: Who
    when: When
    private: bool | None
    aliases: Sequence[str]
    examples: Sequence[str]
    run: Callable[[Any, str], None]
    host: bool = False
    modifiers: bool = False
    which: Which = Which.CHOSEN
    prose: bool = False
    acts: bool = True
    only_reads: Callable[[Any, str], bool] | None = None
    confides: Callable[[Any, str], bool] | None = None
    """If given, `Which.WRITING` asks only about the texts that it is true of."""

    def writes(self, step: "Step", text: str) -> bool:
        if self.confides:
            return self.confides(step, text)
        return bool(text) and not (self.only_reads and self.only_reads(step, text))

    @property
    def help_key(self) -> str:
        return "commands." + self.name.replace(" ", "_")


def command(
    name: str,
    usage: str = "",
    *,
    who: Who = Who.PLAYER,
    when: When = When.UNFINISHED,
    private: bool | None = None,
    aliases: Sequence[str] = (),
    examples: Sequence[str] = (),
    host: bool = False,
    modifiers: bool = False,
    which: Which = Which.CHOSEN,
    prose: bool = False,
    acts: bool = True,
    only_reads: Callable[[S, str], bool] | None = None,
    confides: Callable[[S, str], bool] | None = None,
) -> Callable[[Callable[[S, str], None]], Command]:
    """Makes a command of a function that takes the step and the text after the command's name.

    A name of two words, such as `fix gear`, extends another command. The help is the phrase
    `commands.NAME`, with `_` for the space. `private` allows it only by direct message, or
    if False only in a room. `host` opens a ZM's command to the host of a campaign with no ZM.
    `modifiers` says that its text starts with a risk's modifiers. A line of `prose` may look like
    a command; other text with such a line is refused. `only_reads` says whether, with that text, it
    shows the past and changes nothing. A player who is out may then use it, as far as they saw.
    Unless `acts` is False, a player may start the text with `as NAME` or `NAME:`. That label is
    taken off, and `Step.active` is that survivor. If `usage` starts with a name, `NAME:` stays.
    """
    examples = examples or [f"/{name}"]
    return lambda run: Command(
        name,
        usage,
        who,
        when,
        private,
        aliases,
        examples,
        run,
        host,
        modifiers,
        which,
        prose,
        acts,
        only_reads,
        confides=confides,
    )


def commands_in(*modules: object) -> list[Command]:
    return [each for m in modules for each in vars(m).values() if isinstance(each, Command)]
