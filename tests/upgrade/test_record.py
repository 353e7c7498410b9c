import pytest

from tests.promises.record import record_of
from tests.promises.releases import records

pytestmark = pytest.mark.upgrade


@pytest.mark.usefixtures("release_1")
def test_the_record_of_release_1_is_what_its_commit_gives():
    """So no promise was edited away, and the code that describes a release misses none."""
    record = records()["release-1"]
    assert record_of(record["commit"]) == record
