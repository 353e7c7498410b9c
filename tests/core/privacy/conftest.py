from contextlib import closing

import pytest

from sd_core.testing import Table
from tests.support.privacy import begin


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def table(data):
    with closing(Table(data)) as table:
        yield table


@pytest.fixture
def road(table):
    """Zed runs Salt Road at the table, for Ann's Nadia and Bob's Rex."""
    begin(table, "table", "Salt Road", ann="fast Nadia", bob="strong Rex")
    return table


@pytest.fixture
def two(road):
    """Ann also plays June, in the attic, where Yan runs High Rise."""
    begin(road, "attic", "High Rise", zm="yan", ann="clever June")
    return road
