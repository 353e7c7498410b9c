import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.process import COMMAND

UNIT = Path(__file__).parents[3] / "examples" / "shotgun-diaries.service"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_has_nothing_to_say_against_the_unit(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/shotgun-diaries/bin/shotgun-diaries", COMMAND))
    ran = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert UNIT.name not in ran.stderr
