"""What a step hands back, and the check of the words in it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct, structs

from sd_core.api import Audience, Choice, Entry, Event, Report, Words
from sd_core.api.model import Tally, Truth
from sd_core.api.spoilers import covered
from sd_core.api.words import as_words, joined
from sd_core.languages.presenter import Presenter


class Emission(Struct):
    """One event or answer of a step."""

    audience: Audience | None
    """None for an answer, which goes where the command came from."""
    report: Report | None
    choices: list[Choice]
    event: Event | None = None
    dice: tuple[int, ...] = ()
    tally: Tally | None = None
    lasting: bool = False
    silent: bool = False
    """It is kept, but not told."""


class FileOrder(Struct, frozen=True):
    """A file that is made when its turn in the queue comes."""

    name: str
    caption: Words
    options: tuple[str, ...]
    everywhere: bool
    reader: int
    """The player who asked, if they are out and so may not read all of it."""


class Effects(Struct):
    """What a step does outside its campaign. All of it happens only if the step is accepted."""

    withdrawn: list[str] = []
    """Topics whose earlier choices end."""
    files: list[FileOrder] = []
    notices: list[tuple[str, Words]] = []
    """For addresses that the step's replies do not reach."""
    rewritten: list[tuple[Entry, Event, Report]] = []
    erased: list[Entry] = []
    erased_truths: list[Truth] = []
    unsent: list[str] = []
    """Messages whose copies must not be sent, if they are still waiting."""
    writes: list[Callable[[Any], object]] = []
    """The runtime's own commands change the store through these. Each is given the store."""
    fired: list[tuple[str, str]] = []
    acknowledged: bool = False
    board_changed: bool = False


class Checker(Struct):
    """Raises now for a phrase that cannot be shown, so that the rule behind it is blamed.

    What it returns has a spoiler over whatever the sender covered.
    """

    present: Presenter
    spoilers: Sequence[str]

    def __call__(self, words: Words) -> Words:
        if not words:
            return ""
        words = as_words(words)
        self.present.check(words)
        return covered(words, self.spoilers)

    def report(self, report: Report) -> Report:
        parts = ("result", "detail", "next", "elsewhere")
        return structs.replace(report, **{name: self(getattr(report, name)) for name in parts})

    def choices(self, choices: Iterable[Choice]) -> list[Choice]:
        return [self._choice(choice) for choice in choices]

    def _choice(self, choice: Choice) -> Choice:
        command, arguments = choice.command, as_words(choice.arguments)
        if covered(command, self.spoilers) != command:
            # Only the arguments can hold a spoiler.
            command, _, rest = command.partition(" ")
            arguments = joined([rest, arguments], " ")
        parts = {name: self(getattr(choice, name)) for name in ("label", "terms", "asks")}
        return structs.replace(choice, command=command, arguments=self(arguments), **parts)
