from contextlib import closing

import pytest

from sd_core.testing import Table


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def road(data):
    with closing(Table(data)) as table:
        table.begin(ann="fast Nadia", bob="strong Rex", cat="clever June")
        yield table
