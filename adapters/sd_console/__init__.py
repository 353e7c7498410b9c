"""A table in the terminal: scripts, their JSON, and play by hand."""

import sys
from pathlib import Path

from sd_console.script import ScriptedTable, open_script, read_lines
from sd_console.showing import show_json, show_text
from sd_core.ports import LocalGame, Terminal, hookimpl


@hookimpl
def terminal() -> Terminal:
    return play


def play(game: LocalGame, *, script: str | None, json: bool, sample: bool) -> None:
    table = ScriptedTable(game)
    by_hand = not script and sys.stdin.isatty()
    scripts = [str(Path(__file__).with_name("sample.txt"))] if sample else []
    if script or not (by_hand or sample) or (json and by_hand):
        scripts.append(script or "-")
    for path in scripts:
        with open_script(path) as source:
            for line in read_lines(source):
                played = table.play(line)
                show_json(played, game.state()) if json else show_text(line.text, played)
    if by_hand and not json:
        from sd_console.interactive import InteractiveTable

        InteractiveTable(table).run()
