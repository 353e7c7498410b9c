"""What rules say. They name phrases of the catalogue, and the presenter makes the text.

A plain `str` is always shown as it is, so that what people type can never become markup.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any, TypeAlias

from msgspec import Struct

from sd_core.api.model import Player, Survivor
from sd_core.text import Span, Style


class Phrase(Struct, frozen=True):
    key: str
    values: Mapping[str, "Words | int"]


class Series(Struct, frozen=True):
    parts: tuple["Words", ...]
    separator: "Words"


Words: TypeAlias = str | Span | Phrase | Series
"""Anything that can be said: a `str`, or what `phrase`, `joined` and their like return."""

_NAMED = (Survivor, Player)


def phrase(key: str, /, **values: Words | int | Survivor | Player) -> Phrase:
    """A template of the catalogue, filled in. A survivor or player stands for their name."""
    filled: dict[str, Any] = values
    for name, value in filled.items():
        if type(value) in _NAMED:
            filled[name] = value.name
    return Phrase(key, filled)


def joined(parts: Iterable[Words], separator: Words = " · ") -> Words:
    """The parts that are not empty, one after another."""
    kept = tuple(filter(None, parts))
    if len(kept) > 1:
        return Series(kept, separator)
    return kept[0] if kept else ""


def lines(*parts: Words) -> Words:
    """The parts that are not empty, a line each."""
    return joined(parts, "\n")


def listed(parts: Iterable[Words | Survivor]) -> Words:
    """`Nadia, Rex and June`."""
    *most, last = [part.name if isinstance(part, Survivor) else part for part in parts] or [""]
    return phrase("and", most=joined(most, ", "), last=last) if most else last


def mention(player: Player) -> Span:
    """A player's name that pings them: for whoever must act next."""
    return Span(player.name, mention=player.account)


def to_type(line: str) -> Span:
    return Span(line, frozenset({Style.COMMAND}))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def show_faces(faces: Sequence[int], *, hits_on: int = 6, fear: int = 0) -> Words:
    """`[2] 6✓ 3 1`: Fear dice in brackets, and hits marked."""
    shown = [phrase("dice.hit", face=face) if face >= hits_on else str(face) for face in faces]
    afraid = [phrase("dice.fear", faces=joined(shown[:fear], " "))] if shown[:fear] else []
    return joined([*afraid, *shown[fear:]], " ")


def percent(chance: Fraction) -> str:
    """Rounded half up, but never to a certainty that is not one."""
    rounded = (200 * chance.numerator + chance.denominator) // (2 * chance.denominator)
    if rounded == 0 < chance:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"


class Use(StrEnum):
    """What taking a choice uses up."""

    ONCE = "once"
    """Taking it uses up every choice that it was offered with."""
    EACH = "each"
    """Each person may take it once."""
    TOGGLE = "toggle"
    """Its answer replaces the message that offered it."""


class Choice(Struct, frozen=True):
    """A line that its reader could type. It is authorised again when taken."""

    label: Words
    command: str
    owner: Player | None = None
    """If given, nobody else may take it."""
    use: Use = Use.ONCE
    asks: Words = ""
    """If given, taking it puts this question, and the reply completes the command."""
    secret: bool = False
    """It goes to the ZM in private, along with the choices that it is offered with."""
    topic: str = ""
    """For `Step.withdraw`."""


class Report(Struct, frozen=True):
    """An event in words. Recaps and the story keep the `result` and the `detail`."""

    result: Words
    detail: Words = ""
    next: Words = ""
    """Who acts now. It follows all of the step's results."""
    elsewhere: Words = ""
    """What the command itself showed, for the rooms that did not see it."""


class Refusal(Exception):
    """Ends a step, which changes nothing. The phrase names the cause and the way on."""

    def __init__(self, key: str, /, **values: Words | int | Survivor | Player) -> None:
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
