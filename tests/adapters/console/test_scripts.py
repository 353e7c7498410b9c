import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sd_console.script import ScriptedTable, read_lines
from sd_core.ports import Problem
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.local import LocalReferee

COMMAND = Path(sys.executable).with_name("shotgun-diaries")
GAME = """\
zed: /new forum
ann: /join \\
Name: Zoë Voss \\
Archetype: Fast
@dice 6 6 1 1
zed: /begin
@wait 1w
"""


@pytest.fixture
def play(admin, tmp_path):
    (tmp_path / "config.toml").write_text("")

    def run(script, *options):
        source = script.encode() if isinstance(script, str) else script
        (tmp_path / "scénario.txt").write_bytes(source)
        return admin.run("play", "scénario.txt", *options)

    return run


def answers(finished):
    return [json.loads(line) for line in finished.out.splitlines()]


def test_each_line_is_answered_by_one_line_of_json(play):
    new, joined, loaded, begun, waited = answers(play(GAME, "--json"))
    assert new["messages"][0]["to"] == "#table"
    fast = {"label": "Fast", "command": "/join fast", "for": None, "asks": False}
    assert fast in new["messages"][0]["choices"]
    assert (loaded["ok"], loaded["messages"], loaded["state"]) == (True, [], joined["state"])
    assert (begun["dice"], begun["outcome"]) == ([6, 6, 1, 1], None)
    zoe = {"player": "ann", "type": "fast", "status": "alive", "fear": 1, "inside": False}
    assert waited["state"] == {
        "awaited": [],
        "counters": {},
        "phase": "playing",
        "rules": ["forum"],
        "zm": "zed",
        "session": 1,
        "day": 2,
        "clock": 2,
        "supplies": 1,
        "security": None,
        "attack": None,
        "truths": [],
        "survivors": {"Zoë Voss": {**zoe, "entries": 0, "gear": [], "counters": {}}},
    }


def test_a_line_is_answered_before_the_next_is_read(tmp_path):
    (tmp_path / "config.toml").write_text("")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "play", "--json"], cwd=tmp_path, **pipes) as process:
        process.stdin.write(b"ann: hello\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["ok"] is None


def test_a_script_saved_on_windows_plays_the_same(play):
    saved = "\ufeff# A comment\n\n" + GAME.replace("\\\n", "\\ \n").replace("zed: /b", " Zed :/b")
    assert answers(play(saved.replace("\n", "\r\n"), "--json")) == answers(play(GAME, "--json"))


@pytest.mark.parametrize("line", ["just words", "@wait soon", "@dice six", "@admin", "@pause"])
def test_a_line_that_fits_nothing_ends_the_run_with_its_number(play, line):
    finished = play(f"# first\nann: /rsik\n{line}\nann: /roll\n", "--json")
    assert (finished.status, [each["ok"] for each in answers(finished)]) == (2, [False])
    assert finished.err.startswith("Line 3: ")


def test_a_script_that_is_missing_or_not_utf8_is_named(admin, play):
    assert "Cannot read absent.txt" in admin.fails("play", "absent.txt")
    assert "not UTF-8" in play("zed: /new Zoë\n".encode("utf-16")).err


def test_a_game_is_kept_only_with_a_data_folder(play):
    play("zed: /new\n")
    assert answers(play("zed: /status\n", "--json"))[0]["state"] is None
    play("zed: /new\n", "--data", "kept")
    assert answers(play("zed: /status\n", "--json", "--data", "kept"))[0]["state"]["zm"] == "zed"


def test_bold_marks_a_truth_and_a_secret_goes_to_its_people(play):
    script = (
        "zed: /new\nann: /join fast Nadia\nzed: /set diary_words 1\nzed: /begin\n"
        "ann: /diary I learnt that **they cannot climb** today\nzed (dm): /infect @ann\n"
    )
    *_, written, infected = answers(play(script, "--json"))
    assert written["state"]["truths"] == ["they cannot climb"]
    assert sorted(message["to"] for message in infected["messages"]) == ["ann", "zed"]


def test_what_players_type_cannot_drive_the_terminal(play):
    shown = play("zed: /new\nzed: /narrate \x1b]0;title\x07boo\n").out
    assert [each in shown for each in ("boo", "\x1b", "\x07")] == [True, False, False]


def test_the_sample_game_is_played_without_a_refusal(play):
    steps = answers(play("", "--sample", "--json"))
    assert all(step["ok"] for step in steps)
    assert [step["outcome"] for step in steps if step["outcome"]] == ["fear", "success", "success"]


PIECES = st.sampled_from(
    [*"@:()\\\n #*", "@wait ", "@dice ", "@admin ", "@restart", "ann", "dm", "/new", "9", "w", "**"]
)


@pytest.fixture(scope="module")
def config():
    return load_config(None)


@pytest.mark.long
@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(script=st.lists(PIECES | st.text(max_size=4), max_size=25).map("".join))
def test_any_script_is_played_or_refused_by_its_line(config, tmp_path, script):
    game = LocalReferee(config, tmp_path, ["console"])
    table, refusals = ScriptedTable(game), []
    try:
        for line in read_lines(script.split("\n")):
            table.play(line)
    except Problem as problem:
        refusals.append((problem.status, str(problem).startswith(f"Line {line.number}: ")))
    finally:
        game.close()
    assert refusals in ([], [(2, True)])
    assert not game.errors
