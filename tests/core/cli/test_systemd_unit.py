import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.process import COMMAND

EXAMPLES = Path(__file__).parents[3] / "examples"


def installed(unit):
    return unit.read_text().replace("/opt/shotgun-diaries/bin/shotgun-diaries", COMMAND)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_has_nothing_to_say_against_the_units(tmp_path):
    units = [tmp_path / unit.name for unit in EXAMPLES.glob("shotgun-diaries*")]
    for unit in units:
        unit.write_text(installed(EXAMPLES / unit.name))
    ran = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), ran.returncode) == (3, 0), ran.stderr
    assert "shotgun-diaries" not in ran.stderr


def test_the_nightly_command_leaves_a_backup_that_restores(admin, played):
    unit = installed(EXAMPLES / "shotgun-diaries-backup.service")
    line = next(each for each in unit.splitlines() if each.startswith("ExecStart="))
    Path("backups").mkdir()
    command = line.removeprefix("ExecStart=").replace("$$", "$").replace("%%", "%")
    subprocess.run(command, shell=True, check=True)
    [backup] = Path("backups").iterdir()
    admin.ok("restore", backup, "--data", "elsewhere")
    assert played.campaign.id in admin.ok("campaigns", "--data", "elsewhere")
