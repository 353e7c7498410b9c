"""Model-written lines, as people who have read no manual would type them.

A file in `newcomers` is named for its language and ruleset, and has `who | typed | meant` on each
line. What is typed must do what the command `meant` does, at once or after one tap. There, `…` is
the text after the typed command. `quiet` gets no reply, and `answer` any that changes nothing.
"""

import shutil
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import pytest

from sd_core.ports import plain
from sd_core.runtime.system.clock import StillClock
from sd_core.testing import Table
from sd_core.text.spans import Part
from tests.support.lines import MISSES, play

pytestmark = pytest.mark.long

FILES = sorted(Path(__file__).with_name("newcomers").glob("*.txt"))
NAMES = {
    "en": ("Lily", "Doc Harper", "Marcus"),
    "de": ("Lena", "Käthe", "Jürgen"),
    "es": ("Lucía", "Inés", "Ramón"),
    "pt-BR": ("Bia", "Conceição", "João"),
    "ru": ("Маша", "Ольга", "Пётр"),
}
STILL_MISSED = {"/ risk climb the fence", "/?", "/join <fast> <Noor>"}
"""They change nothing. A slash and a space start an aside, and `?` is no command's name."""


@pytest.fixture
def saved_game(file, tmp_path, monkeypatch):
    """Opens a copy of one game each time."""
    monkeypatch.setattr("sd_core.runtime.app.local.StillClock", lambda _: StillClock(1e9))
    language, rules = file.stem.split(".")
    first, second, bobs = NAMES[language]
    saved, copy = tmp_path / "saved", tmp_path / "copy"
    saved.mkdir()
    with closing(Table(saved)) as table:
        play(table, "Zed: /new", f"Zed: /rules on {rules}", "Zed: /set survivors_each 2")
        kind = "clever" if rules == "forum" else "helpless"
        play(table, f"Ann: /join fast {first}", f"Ann: /join {kind} {second}")
        play(table, f"Bob: /join strong {bobs}", "Zed: /begin", "Zed: /fix supplies 4")
        play(table, "Zed: /fix clock 2", f"Zed: /language {language}")

    @contextmanager
    def opened():
        with closing(Table(shutil.copytree(saved, copy))) as table:
            yield table
        shutil.rmtree(copy)

    return opened


def gist(table, heard, name):
    """The game, and what the bot said. Of a risk, that is only how its dice came about."""
    game = table.campaign
    survivors = [(s.name, s.type, s.fear, s.status, s.has_rolled) for s in game.survivors]
    state = survivors, game.supplies, game.clock, [each.away for each in game.players]
    texts = [sent.parcel.text for sent in heard.sent]
    sums = [span.text for text in texts for span in text if span.part is Part.WORKING]
    words = [plain(text).removeprefix(f"{name}: ") for text in texts]
    return state, [each for each in sums if "%" in each] or words


def outcome(saved_game, who, line, tap=None):
    """What a line comes to, whether it changed the game, and the choices that it brings."""
    name, _, room = who.partition(" ")
    room = room or "table"
    with saved_game() as table:
        heard = table.say(name, line, room=room, dice=MISSES)
        choices = heard.choices(name if room == "dm" else "#table")
        if tap:
            heard = table.press(name, tap, room=room, dice=MISSES)
        return gist(table, heard, name), heard, choices


def does_as_meant(saved_game, who, typed, meant, wanted):
    got, heard, choices = outcome(saved_game, who, typed)
    untouched, _ = wanted("Bob", "/status")
    if meant in ("quiet", "answer"):
        return got[0] == untouched and not heard.dice and bool(heard.sent) == (meant == "answer")
    goal = wanted(who, meant.replace("…", typed.partition(" ")[2]))
    if got == goal or any(outcome(saved_game, who, typed, tap)[0] == goal for tap in choices):
        return True
    assert got[0] == untouched, f"{typed} changed the game wrongly"
    return False


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_line_does_what_was_meant_within_one_tap(file, saved_game):
    @cache
    def wanted(who, line):
        goal, heard, _ = outcome(saved_game, who, line)
        assert heard.ok, f"{line}: {heard.text}"
        return goal

    rows = [line.split(" | ") for line in file.read_text("utf-8").splitlines()]
    missed = {row[1] for row in rows if not does_as_meant(saved_game, *row, wanted)}
    assert len(rows) == 60
    assert missed == STILL_MISSED & {typed for _, typed, _ in rows}
