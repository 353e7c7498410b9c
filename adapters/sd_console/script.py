"""Reads a script's lines, and plays each at the table."""

import re
import sys
from collections.abc import Iterable, Iterator
from os.path import expanduser, isfile
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from msgspec import Struct

from sd_core.ports import (
    Account,
    Attachment,
    LocalGame,
    Message,
    Played,
    Problem,
    Room,
    Sent,
    Span,
    Style,
    Text,
    attachment_at,
    read_duration,
)

PRIVATE, MAIN_ROOM = "dm", "table"
_SPEECH = re.compile(
    r"(?P<name>[^\s@#/!:(][^:(\n]*?)\s*(?:\((?P<room>[^)\n]*)\)\s*)?:(?P<text>.*)", re.DOTALL
)
_MARKUP = re.compile(r"(\*\*[^*]+\*\*|(?<!\w)@\w+(?:[.-]\w+)*)")
_LONGEST_WAIT = 10 * 366 * 86_400
_BAD_LINE = 2


class Line(Struct, frozen=True):
    number: int
    text: str


def open_script(path: str) -> TextIO:
    source = sys.stdin.fileno() if path == "-" else path
    try:
        return open(source, encoding="utf-8-sig", closefd=path != "-")
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from None


def read_lines(source: Iterable[str]) -> Iterator[Line]:
    """Skips comments and blank lines, and joins a line that ends in a backslash to the next."""
    start, parts = 0, list[str]()
    try:
        for number, raw in enumerate(source, 1):
            text = raw.rstrip()
            if not parts and (not text or text.lstrip().startswith("#")):
                continue
            start = start if parts else number
            parts.append(text.removesuffix("\\").rstrip())
            if not text.endswith("\\"):
                yield Line(start, "\n".join(parts).lstrip())
                parts = []
    except UnicodeDecodeError:
        raise Problem(
            "The script is not UTF-8 text. Save it again as UTF-8.", status=_BAD_LINE
        ) from None
    if parts:
        yield Line(start, "\n".join(parts).lstrip())


def account_of(name: str) -> Account:
    return Account(f"console:{name}", name, f"@{name}")


def room_of(name: str) -> Room:
    return Room(f"console:#{name}", name)


class ScriptedTable:
    def __init__(self, game: LocalGame) -> None:
        self.game = game
        self.speaker, self.room = "", MAIN_ROOM
        self.latest: dict[str, Sent] = {}
        """For each address, the latest message that has choices or asks a question."""
        self._admins: set[str] = set()
        self._names: dict[str, str] = {}
        self._file: Attachment | None = None

    def play(self, line: Line) -> Played:
        """Raises `Problem` for a line that is neither speech nor a direction."""
        try:
            if line.text.startswith("@"):
                word, *rest = line.text.split(maxsplit=1)
                return self.note(self._direct(word.lower(), "".join(rest)))
            if not self.take_seat(line.text):
                raise ValueError(
                    "write it as NAME: TEXT, or as @admin, @dice, @file, @seed, @wait or @restart"
                )
        except ValueError as error:
            raise Problem(f"Line {line.number}: {error}.", status=_BAD_LINE) from None
        return self.say(spoken(line.text))

    def take_seat(self, line: str) -> bool:
        """Makes the line's speaker and room the current ones, if it has a speaker."""
        if not (speech := _SPEECH.match(line)):
            return False
        self.speaker = self._known(speech["name"])
        self.room = self._known(speech["room"] or "") or MAIN_ROOM
        return True

    def say(self, text: str, reply_to: str = "") -> Played:
        ref, private = uuid4().hex, self.room.lower() == PRIVATE
        message = Message(
            id=ref,
            ref=ref,
            sender=account_of(self.speaker),
            room=None if private else room_of(self.room),
            text=self._rich(text),
            admin=self.speaker in self._admins and not private,
            reply_to=reply_to,
            attachment=self._file,
        )
        self._file = None
        return self.note(self.game.receive(message))

    def note(self, played: Played) -> Played:
        answerable = (sent for sent in played.sent if sent.parcel.buttons or sent.parcel.prompt)
        self.latest.update((sent.parcel.to, sent) for sent in answerable)
        return played

    def knows(self, name: str) -> bool:
        return name.casefold() in self._names

    def _known(self, name: str) -> str:
        """`Ann` and `ann` are one person, shown as they were first written."""
        name = " ".join(name.split())
        return self._names.setdefault(name.casefold(), name)

    def _rich(self, text: str) -> Text:
        spans = []
        for index, piece in enumerate(_MARKUP.split(text)):
            if index % 2 == 0:
                spans.append(Span(piece))
            elif piece.startswith("@"):
                name = self._names.get(piece[1:].casefold(), piece[1:])
                spans.append(Span(piece, mention=account_of(name).id))
            else:
                spans.append(Span(piece[2:-2], frozenset({Style.BOLD})))
        return tuple(span for span in spans if span.text)

    def _direct(self, word: str, rest: str) -> Played:
        match word:
            case "@admin" if rest:
                self._admins.add(self._known(rest.removeprefix("@")))
            case "@dice":
                self.game.load_dice([_face(face) for face in rest.replace(",", " ").split()])
            case "@file" if rest:
                self._file = attachment_at(_path(rest))
            case "@seed" if rest.isdecimal() and len(rest) < 30:
                self.game.seed(int(rest))
            case "@wait":
                return self.game.wait(_seconds(rest))
            case "@restart":
                return self.game.restart(_seconds(rest) if rest else 0)
            case _:
                raise ValueError(
                    "the directions are @admin NAME, @dice FACES, @file PATH, @seed N, @wait"
                    " and @restart"
                )
        return Played(accepted=True, outcome=None, dice=[], sent=[])


def spoken(line: str) -> str:
    speech = _SPEECH.match(line)
    return speech["text"].strip() if speech else line


def _face(text: str) -> int:
    if not (text.isdecimal() and len(text) < 5 and 1 <= int(text) <= 1000):
        raise ValueError(f'"{text[:20]}" is not the face of a die')
    return int(text)


def _path(text: str) -> Path:
    """A terminal puts quotes around a file that is dropped on it, or escapes its spaces."""
    unescaped = re.sub(r"\\(?=[ ()&',])", "", text.strip("'\""))
    path = Path(expanduser(unescaped))  # noqa: PTH111
    if not isfile(path):  # noqa: PTH113
        raise ValueError(f'there is no file "{text[:200]}"')
    return path


def _seconds(text: str) -> int:
    seconds = read_duration(text)
    if seconds is None or seconds > _LONGEST_WAIT:
        raise ValueError(f'"{text[:20]}" is not a time of up to ten years, such as 10m or 3 days')
    return seconds
