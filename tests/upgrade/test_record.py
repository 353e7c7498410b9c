import pytest

from tests.promises.record import record_of
from tests.promises.releases import find_commit, records

pytestmark = pytest.mark.upgrade


@pytest.mark.parametrize("record", records().values(), ids=records())
def test_a_record_is_what_its_commit_gives(record):
    """So no promise was edited away, and the code that describes a release misses none."""
    if not find_commit(record["commit"]):
        pytest.skip(f"git does not have the commit {record['commit']}: fetch the full history")
    assert record_of(record["commit"]) == record
