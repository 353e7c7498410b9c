import json
import subprocess

import pytest

from tests.promises.test_promises import RECORD
from tests.upgrade.conftest import ROOT, installed

pytestmark = pytest.mark.upgrade


def test_the_record_is_what_the_release_gives(tmp_path):
    """So no promise was edited away."""
    release = installed(**RECORD["release"])
    # In the checkout, Python would import today's sd_core instead of the release's.
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    line = [release.bin / "python", "-m", "tests.promises.record", release.source, release.commit]
    assert json.loads(subprocess.check_output(line, cwd=tmp_path)) == RECORD
