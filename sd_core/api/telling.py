"""What a rule hands to its step: a report, choices, or the refusal or question that ends it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from sd_core.api.model import Player, Survivor
from sd_core.api.pictures import Picture
from sd_core.api.words import Value, Words, phrase


class Use(StrEnum):
    """What taking a choice uses up."""

    ONCE = "once"
    """Taking it uses up every choice that it was offered with."""
    EACH = "each"
    """Each person may take it once."""
    TOGGLE = "toggle"
    """Its answer replaces the message that offered it."""


SECRET = "secret."
"""Starts the topic of choices that only a secret step offers, and so may withdraw."""


class Choice(Struct, frozen=True):
    """A button. It stands for a command, which is authorised again when it is taken."""

    label: Words
    command: str
    """Such as `/kill`. It may also be a whole line, such as `/kill Rex`."""
    owner: Player | None = None
    """If given, nobody else may take it."""
    use: Use = Use.ONCE
    asks: Words = ""
    """If given, taking it puts this question, and the reply completes the command."""
    secret: bool = False
    """It goes to the ZM in private, along with the choices that it is offered with."""
    topic: str = ""
    """For `Step.withdraw`."""
    arguments: Words | Survivor = ""
    """What follows the command. A survivor here is still found after a rename."""
    routine: bool = False
    """Nothing waits for it, so it is left out where buttons are costly."""
    for_zm: bool = False
    """It is the ZM's decision, although its command is open to others too."""
    terms: Words = ""
    """Its chance, cost and stakes, in small print after the label."""
    main: bool = False
    """It is the one that most people want here."""
    danger: bool = False
    """It kills, or ends something for good."""
    vote: Words = ""
    """The question, if this is one answer to a vote, which some platforms show as a poll.

    It is never used up, and ends when its `topic` is withdrawn. Its command counts the answers.
    """


class Report(Struct, frozen=True):
    """An event in words. Recaps and the story keep the `result` and the `detail`."""

    result: Words
    detail: Words = ""
    next: Words = ""
    """Who acts now. It follows all of the step's results."""
    elsewhere: Words = ""
    """What the command itself showed, for the rooms that did not see it."""
    echo: bool = False
    """It only repeats what was typed, so the room that has just read that may be spared it."""
    picture: Picture | None = None
    """It goes where the words go, and is kept and erased with them."""
    struck: Sequence[Survivor] = ()
    """Those to whom it happened. Their players are pinged with the result."""


class Refusal(Exception):
    """Ends a step, which changes nothing. The phrase names the cause and the way on."""

    def __init__(self, key: str, /, **values: Value) -> None:
        super().__init__(key)
        self.words = phrase(key, **values)
        self.choices: Sequence[Choice] = ()

    def offering(self, *choices: Choice) -> "Refusal":
        self.choices = choices
        return self


class Ask(Exception):
    """Ends a step, which is accepted but changes nothing, with a question.

    It offers either `choices`, or to take a reply as the rest of the line in `completes`.
    """

    def __init__(
        self, words: Words, choices: Iterable[Choice] = (), *, completes: str = ""
    ) -> None:
        super().__init__()
        self.words = words
        self.choices = tuple(choices)
        self.completes = completes
