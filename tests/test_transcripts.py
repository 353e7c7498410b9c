"""A transcript in the manual is real output.

It follows a comment that sets the table and loads the dice: `<!-- play ... -->`.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TRANSCRIPT = re.compile(r"<!-- play\n(?P<setting>.*?)-->\n```text\n(?P<shown>.*?)```", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")


@pytest.mark.parametrize(
    "transcript",
    [
        pytest.param(found, id=f"{page.name}-{number}")
        for page in PAGES
        for number, found in enumerate(TRANSCRIPT.finditer(page.read_text(encoding="utf-8")), 1)
    ],
)
def test_a_transcript_is_what_the_bot_says(transcript, tmp_path):
    (tmp_path / "config.toml").write_text("")
    shown = transcript["shown"]
    spoken = [line for line in shown.splitlines() if line and not line.startswith("  │")]
    said = subprocess.check_output(
        [Path(sys.executable).with_name("shotgun-diaries"), "play"],
        input=transcript["setting"] + "\n".join(spoken),
        cwd=tmp_path,
        encoding="utf-8",
    )
    assert said.rstrip().splitlines()[-len(shown.splitlines()) :] == shown.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_in_the_manual_is_broken(page):
    targets = LINK.findall(page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
