"""The `shotgun-diaries` command: its subcommands, their flags, and the JSON that they print."""

import io
import json
import logging
import re
from collections import defaultdict
from contextlib import redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

GAME = """\
zed: /new booklet The mall
ann: /join fast Nadia
zed: /npc strong Rex
zed: /begin
@dice 6 6 6 6 6 6 6 6 6 6 6 6
ann: /shelter the depot
zed: /attack
ann: /risk anyway run
zed: /rules on forum
ann: /story md
"""
"""It gives every key of the JSON a value."""


def run(*arguments):
    """In this process, which is much quicker. Returns what the command printed."""
    [point] = entry_points(group="console_scripts", name="shotgun-diaries")
    line = ["shotgun-diaries", *map(str, arguments)]
    with patch("sys.argv", line), redirect_stdout(io.StringIO()) as output:
        try:
            point.load()()
        except SystemExit as end:
            if end.code:
                raise AssertionError(f"{line} ended with the status {end.code}") from end
        finally:
            logging.disable(logging.NOTSET)
    return output.getvalue()


def play(script, folder, config=""):
    """The answers of `play --json`. The game stays in the folder's `data`."""
    (folder / "script.txt").write_text(script, encoding="utf-8")
    (folder / "config.toml").write_text(config, encoding="utf-8")
    options = ["--config", folder / "config.toml", "--data", folder / "data"]
    output = run("play", "--json", folder / "script.txt", *options)
    return [json.loads(line) for line in output.splitlines()]


def commands(*path):
    page = run(*path, "--help")
    surface = read_help(" ".join(["shotgun-diaries", *path]), page)
    for command in re.findall(r"(?m)^  (\S+)", page.partition("\nCommands:")[2]):
        surface |= commands(*path, command)
    return surface


def read_help(command, page):
    arguments = page.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    options = page.partition("\nOptions:")[2].partition("\nCommands:")[0]
    needed = [each for each in arguments if not each.startswith("[")]
    surface = {command: {"least": len(needed), "most": len(arguments), "required": []}}
    for option in re.split(r"\n  (?=-)", options)[1:]:
        heading = re.split(r"  |\n", option)[0]
        value = "".join(word for word in heading.split() if word[0] not in "-/")
        facts = {"takes a value": bool(value)}
        if "required]" in option:
            surface[command]["required"].append(heading.split()[0])
        if "|" in value:
            facts["choices"] = value.strip("[]").split("|")
        surface |= {f"{command} {flag}": facts for flag in re.findall(r"(?<!\S)-[\w-]+", heading)}
    return surface


def json_keys():
    with TemporaryDirectory() as name:
        folder = Path(name)
        answers = play(GAME, folder)
        campaigns = json.loads(run("campaigns", "--json", "--config", folder / "config.toml"))
    return keys_in("play --json ", answers) | keys_in("campaigns --json ", campaigns)


def keys_in(prefix, documents):
    """The path of each key, with the types of its values."""
    types = defaultdict(set)

    def visit(path, value):
        types[path].add(type(value).__name__)
        if isinstance(value, dict):
            for key, each in value.items():
                visit(f"{path}.{'NAME' if path.endswith('.survivors') else key}", each)
        elif isinstance(value, list):
            for each in value:
                visit(f"{path}[]", each)

    for document in documents:
        visit("", document)
    return {prefix + path: {"types": sorted(each)} for path, each in types.items() if path}
