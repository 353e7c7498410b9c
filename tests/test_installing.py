"""The project as its users install it: outside the checkout, with nothing editable."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[1]
UV = os.environ.get("UV", "uv")
GAME = "zed: /new forum\nzed: /rules on gunfire\nann: /join fast Nadia\nzed: /begin\nann: /story\n"
DIRECTORS_COMMANDS = ("/party ", "/scenario ", "/take ", "/scene end")
SOLO = "eva (dm): /language es\neva (dm): /new\n"


def from_a_wheel(folder):
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def from_a_git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_installed_elsewhere_it_plays_with_a_zm_and_solo_in_spanish(tmp_path, source):
    environment = tmp_path / "environment"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    install = [UV, "pip", "install", "--quiet", "--python", environment, source(tmp_path)]
    subprocess.run(install, check=True, cwd=tmp_path)
    (tmp_path / "config.toml").write_text("")

    def play(*options, script=""):
        command = [environment / "bin" / "shotgun-diaries", "play", "--json", *options]
        out = subprocess.check_output(command, input=script, cwd=tmp_path, text=True)
        return [json.loads(line) for line in out.splitlines()]

    steps = play(script=GAME)
    assert [step["ok"] for step in steps] == [True] * 5
    [book] = (message["file"] for message in steps[-1]["messages"] if "file" in message)
    assert "Nadia" in book["text"]
    assert play("--sample")[-1]["state"]["security"] == 4

    steps = play("--data", "solo", script=SOLO)
    told = []
    while steps[-1]["state"]["phase"] != "over":
        told += steps[-1]["messages"]
        choices = (choice["command"] for each in reversed(told) for choice in each["choices"])
        line = next(each for each in choices if each.startswith(DIRECTORS_COMMANDS))
        steps = play("--data", "solo", script=f"eva (dm): {line}\n")
        assert steps[-1]["ok"], line
    assert "Día 1" in " ".join(message["text"] for message in told)
    [book] = (message["file"] for message in steps[-1]["messages"] if "file" in message)
    assert '<html lang="es">' in book["text"]
