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


def from_a_wheel(folder):
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def from_a_git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_installed_elsewhere_it_plays(tmp_path, source):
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
    assert "Nadia" in steps[-1]["messages"][0]["file"]["text"]
    assert play("--sample")[-1]["state"]["security"] == 4
