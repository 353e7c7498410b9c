"""The recipes of docs/contributing.md, followed to the letter in a copy of the source."""

import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import copy, copytree, ignore_patterns

import pytest

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/contributing.md").read_text("utf-8")
TRANSLATE = """
from sd_core.cli.translate_command import command
for language in ("de", "es", "pt-BR", "ru"):
    command([language], standalone_mode=False)
"""


@pytest.mark.parametrize(
    "title", ["A command with a button", "An effect for decks and house rules"]
)
def test_a_recipe_works_and_leaves_no_language_behind(title, tmp_path):
    for folder in ("sd_core", "plugins", "tests"):
        copytree(ROOT / folder, tmp_path / folder, ignore=ignore_patterns("node_modules"))
    copy(ROOT / "pyproject.toml", tmp_path)
    recipe = PAGE.partition(f"\n### {title}\n")[2].partition("\n### ")[0]
    files = dict(re.findall(r'(?ms)^```python title="(.*?)"\n(.*?)^```', recipe))
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    for diff in re.findall(r"(?ms)^```diff\n(.*?)^```", recipe):
        apply(diff, tmp_path)

    def python(*arguments):
        paths = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{tmp_path / 'plugins'}"}
        line = [sys.executable, *arguments]
        ran = subprocess.run(line, cwd=tmp_path, env=os.environ | paths, capture_output=True)
        assert ran.returncode == 0, (ran.stdout + ran.stderr).decode()

    [test] = (name for name in files if name.startswith("tests/"))
    python("-m", "pytest", test)
    python("-c", TRANSLATE)


def test_the_page_names_only_files_that_exist():
    named = re.findall(r"`((?:sd_core|plugins|tests)/.*?)`", PAGE)
    patterns = [re.sub("CODE|FEATURE|NAME", "*", path) for path in named]
    assert len(patterns) > 10
    assert [each for each in patterns if not any(ROOT.glob(each))] == []


def apply(diff, root):
    """Each hunk must fit in exactly one place. "…" stands for the rest of a line."""
    for name, hunks in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)*)", diff):
        text = (root / name).read_text("utf-8")
        for hunk in hunks.split("@@\n"):
            lines = [line.removesuffix("…\n") for line in hunk.splitlines(keepends=True)]
            old, new = ("".join(x[1:] for x in lines if x[0] != other) for other in "+-")
            assert text.count(old) == 1, f"docs/contributing.md no longer fits {name}:\n{hunk}"
            text = text.replace(old, new)
        (root / name).write_text(text, "utf-8")
