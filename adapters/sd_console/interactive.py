"""The table played by hand, while its clock runs in real time."""

import asyncio
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout

from sd_console.script import MAIN_ROOM, PRIVATE, Line, ScriptedTable, account_of, room_of, spoken
from sd_console.showing import drawn, harmless
from sd_core.ports import File, Played, Problem, plain

_INTRODUCTION = """\
The table is yours. Type a command (/help, /panel), or the number of a choice.
"ann: /join" speaks as ann from then on, and "ann (dm):" in private.
Tab completes, and Ctrl-D leaves.
"""
_SOLO = "solo"
_SOLO_OFFER = f'To play a whole game alone, with the bot as Zombie Master, type "{_SOLO}".\n'
_FIRST_SPEAKER, _SOLO_PLAYER = "you", "Player"


class InteractiveTable(Completer):
    def __init__(self, table: ScriptedTable) -> None:
        self._table, self._game = table, table.game
        table.speaker = table.speaker or _FIRST_SPEAKER
        self._last_tick = time.monotonic()

    def run(self) -> None:
        click.echo(_INTRODUCTION)
        click.secho(_SOLO_OFFER, bold=True)
        asyncio.run(self._run())

    async def _run(self) -> None:
        session: PromptSession[str] = PromptSession(
            completer=self,
            complete_while_typing=False,
            bottom_toolbar=self._toolbar,
            refresh_interval=1,
        )
        clock = asyncio.create_task(self._keep_time())
        while True:
            try:
                with patch_stdout(raw=True):
                    line = await self._read(session)
            except KeyboardInterrupt:
                continue
            except EOFError:
                clock.cancel()
                return
            self._play(line)

    async def _read(self, session: PromptSession[str]) -> str:
        room = "" if self._table.room == MAIN_ROOM else f" ({self._table.room})"
        text = await session.prompt_async([("ansigreen", f"{self._table.speaker}{room}: ")])
        while text.endswith("\\"):
            text = text[:-1].rstrip() + "\n" + await session.prompt_async("… ")
        return text.strip()

    def _play(self, line: str) -> None:
        self._catch_up()
        table = self._table
        if line.startswith("@") and not line.endswith(":"):
            try:
                self._show(table.play(Line(1, line)))
            except Problem as problem:
                click.secho(str(problem).removeprefix("Line 1: ").capitalize(), fg="red")
            return
        word, *language = line.lower().split() or [""]
        if word == _SOLO and len(language) < 2 and table.room.lower() != PRIVATE:
            table.take_seat(f"{_SOLO_PLAYER} ({PRIVATE}):")
            for name in language:
                self._show(table.say(f"/language {name}"))
            line = "/new"
        if self._names_a_speaker(line) and table.take_seat(line):
            line = spoken(line)
        if line:
            self._show(table.say(line, self._answered(line)))

    def _names_a_speaker(self, line: str) -> bool:
        """Not every colon does: `Name: Vera` and `Dear diary: rain` are just said."""
        name = line.partition(":")[0].partition("(")[0].strip()
        is_move = spoken(line)[:1] in "/!" or spoken(line).isdecimal()
        return self._table.knows(name) or (" " not in name and is_move)

    def _answered(self, line: str) -> str:
        """A number answers the latest choices here, and any line the latest question."""
        private = self._table.room.lower() == PRIVATE
        address = account_of(self._table.speaker).id if private else room_of(self._table.room).id
        latest = self._table.latest.get(address)
        return latest.ref if latest and (line.isdecimal() or latest.parcel.prompt) else ""

    def _show(self, played: Played) -> None:
        for sent in played.sent:
            print(drawn(sent.parcel))
            if file := sent.parcel.file:
                print(_saved(file))

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._catch_up()

    def _catch_up(self) -> None:
        since, self._last_tick = self._last_tick, time.monotonic()
        self._show(self._table.note(self._game.wait(self._last_tick - since)))

    def _room(self) -> str:
        """In private it is the speaker's solo game if they have one, and else the main room."""
        if self._table.room.lower() != PRIVATE:
            return room_of(self._table.room).id
        chat = account_of(self._table.speaker).id
        return chat if self._game.board(chat) else room_of(MAIN_ROOM).id

    def _toolbar(self) -> str:
        board = harmless(plain(self._game.board(self._room()))).split("\n")
        left = self._game.next_deadline()
        hours, seconds = divmod(round(left or 0), 3600)
        countdown = f" · next in {hours}:{seconds // 60:02}:{seconds % 60:02}" if left else ""
        return f" {board[1]}{countdown}" if board[1:] else " No campaign here: /new starts one"

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        word = document.get_word_before_cursor(WORD=True)
        if word.startswith("/"):
            options = {f"/{entry.command}": entry.about for entry in self._game.menu(self._room())}
        else:
            options = dict.fromkeys(self._game.vocabulary(self._room()), "")
        for option, about in options.items():
            if option.casefold().startswith(word.casefold()):
                yield Completion(option, -len(word), display_meta=about)


def _saved(file: File) -> str:
    """Never over another file: every picture has one name, and a book's is its title."""
    path = wanted = Path(file.name).absolute()
    numbers = count(2)
    try:
        while path.exists() and path.read_bytes() != file.content:
            path = wanted.with_stem(f"{wanted.stem} {next(numbers)}")
        path.write_bytes(file.content)
    except OSError as error:
        return f"Cannot write {path}: {error.strerror}.\n"
    return f"Saved as {path}\n"
