"""The interactive table, in a real pseudo-terminal."""

import os
import sys
from pathlib import Path

import pexpect
import pytest
from PIL import Image

UP, TAB = "\x1b[A", "\t"


class Terminal:
    def __init__(self, folder):
        (folder / "config.toml").write_text("")
        self.child = pexpect.spawn(
            str(Path(sys.executable).with_name("shotgun-diaries")),
            ["play", "--sample"],
            cwd=folder,
            env={**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            encoding="utf-8",
            dimensions=(50, 120),
            timeout=60,
        )
        self.shows("The table is yours")

    def shows(self, text):
        self.child.expect_exact(text)

    def enter(self, keys, *, shows):
        """Waits for the prompt, which announces itself by turning bracketed paste on."""
        self.shows("\x1b[?2004h")
        self.child.send(keys + "\r")
        self.shows(shows)


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.child.close(force=True)


def test_a_number_takes_a_choice_for_whoever_speaks(terminal):
    terminal.enter("ann: 1", shows="Describe and roll")
    terminal.enter("5", shows="✓ gun")
    terminal.enter("bob: 1", shows="for someone else")
    terminal.enter("you: /join", shows="What kind of survivor?")
    terminal.enter("cat: 3", shows="Fast, played by cat")


def test_a_pasted_sheet_is_one_message_and_a_question_takes_the_next_line(terminal):
    terminal.enter("\x1b[200~cat: /join\nName: Vera\nArchetype: sneaky\x1b[201~", shows="by cat")
    terminal.enter("/say", shows="What does Vera say?")
    terminal.enter("Listen: rain", shows="Vera:\x1b[0m Listen: rain")


def test_history_and_completion_fill_the_line_and_wrapping_breaks_no_command(terminal):
    terminal.enter("/roll 3d1", shows="on 3d1")
    terminal.enter(UP, shows="on 3d1")
    terminal.child.send("/rec" + TAB)
    terminal.shows("ap")
    terminal.child.send("\r")
    terminal.shows("Nothing new since you last acted")
    terminal.child.setwinsize(50, 27)
    terminal.enter("/narrate Go on and try /off-type", shows="ZM:")
    terminal.shows("/off-type")


def test_the_clock_ticks_while_nobody_types(terminal):
    terminal.enter("/set clock_every 30s", shows="is 30s")
    terminal.enter("@wait 28s", shows="Day 3 dawns")


def test_the_story_is_saved_and_control_d_leaves(terminal, tmp_path):
    terminal.enter("/story", shows="Saved as")
    assert "Nadia Voss" in next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
    terminal.shows("\x1b[?2004h")
    terminal.child.sendeof()
    terminal.child.expect(pexpect.EOF)
    assert terminal.child.wait() == 0


def test_a_picture_is_never_saved_over_another_file(terminal, tmp_path):
    Image.new("RGB", (40, 30), "red").save(own := tmp_path / "picture.jpg", comment="mine")
    before = own.read_bytes()
    terminal.child.send("@file picture.jpg\r")
    terminal.enter("zed (dm): /narrate Here.", shows="picture 2.jpg")
    assert own.read_bytes() == before


def test_a_newcomer_is_offered_a_solo_game_and_plays_it_by_numbers(terminal):
    terminal.shows('type "solo"')
    terminal.enter("solo", shows="I am its Zombie Master")
    terminal.enter("1", shows="Which story?")
    terminal.enter("1", shows="%")
    terminal.enter("1", shows="hits on")


def test_a_solo_game_can_be_asked_for_in_a_language(terminal):
    terminal.enter("solo es", shows="El turno de noche")
