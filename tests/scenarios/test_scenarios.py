r"""Plays each script in this folder as `play --json` does, and checks what its comments expect.

    #= clock=2 Nadia.fear=1      fields of the answer, of its state, or of a survivor
    #+ #table some text          that audience was shown this text
    #- #table some text          it was not; with no text, it was sent nothing
    #> code #table /link (\S+)   keeps the group, for later lines to use as $code

Unless told otherwise a line must be accepted, and draw just the faces of the `@dice` above it.
NAME.toml is the configuration for NAME.txt, and $here is their folder.
"""

import json
import re
import shlex
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from string import Template

import pytest

from sd_console.script import Line, ScriptedTable, read_lines
from sd_console.showing import show_json
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.local import LocalReferee

HERE = Path(__file__).parent


def expectations(script, line):
    after = script[line.number + line.text.count("\n") :]
    comments = takewhile(lambda row: not row or row.startswith("#"), after)
    return [(row[1], row[3:]) for row in comments if re.match(r"#[=+>-] ", row)]


def field(answer, key):
    state = answer["state"]
    if key in answer:
        return answer[key]
    if key in ("survivors", "truths"):
        return len(state[key])
    name, _, key = key.rpartition(".")
    if name:
        [state] = (
            s for whole, s in state["survivors"].items() if name in (whole, whole.split()[0])
        )
    state = state.get("counters", {}) | state
    return ",".join(sorted(state[key])) if isinstance(state[key], list) else state[key]


def shown_to(answer, audience):
    return "\n".join(
        text
        for message in answer["messages"]
        if message["to"] == audience
        for text in (
            message["text"],
            *(f"{choice['label']} {choice['command']}" for choice in message["choices"]),
            *([message["file"].get("text", "")] if "file" in message else []),
        )
    )


def check(answer, expected, kept):
    fields = {"ok": "true"}
    for mark, rest in expected:
        if mark == "=":
            fields.update(pair.split("=", 1) for pair in shlex.split(rest))
        elif mark == ">":
            name, audience, pattern = rest.split(" ", 2)
            kept[name] = re.search(pattern, shown_to(answer, audience))[1]
        else:
            audience, _, text = rest.partition(" ")
            shown = shown_to(answer, audience).casefold()
            assert bool(shown and text.casefold() in shown) == (mark == "+"), rest
    for key, value in fields.items():
        with suppress(ValueError):
            value = json.loads(value)
        assert field(answer, key) == value, key


@pytest.mark.parametrize(
    "path", sorted(HERE.rglob("*.txt")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_scenario_holds(path, tmp_path, capsys):
    settings = path.with_suffix(".toml")
    config = load_config(settings if settings.exists() else None)
    script, kept, loaded = path.read_text("utf-8").split("\n"), {"here": path.parent}, []
    with closing(LocalReferee(config, tmp_path, ["console"])) as game:
        table = ScriptedTable(game)
        for line in read_lines(script):
            text = Template(line.text).safe_substitute(kept)
            show_json(table.play(Line(line.number, text)), game.state())
            answer = json.loads(capsys.readouterr().out)
            try:
                check(answer, expectations(script, line), kept)
                assert answer["dice"] == loaded
            except AssertionError as unmet:
                unmet.add_note(f"{path.name}:{line.number}: {text}\n{answer}")
                raise
            loaded = [int(face) for face in text.split()[1:]] if text.startswith("@dice") else []
        assert game.errors == []
