from contextlib import closing

import pytest

from sd_core.testing import Table


@pytest.fixture
def played(admin, tmp_path):
    """A table in play on `data`, which `config.toml` names. It holds the lock, as a bot would."""
    (tmp_path / "config.toml").write_text('data_dir = "data"\n')
    with closing(Table(tmp_path / "data")) as table:
        table.say("zed", "/new booklet The <Long> Wïnter")
        table.say("ann", "/join fast Nadia")
        table.say("bob", "/join strong Rex")
        table.say("zed", "/begin", dice=[6, 6, 1, 1, 1, 1, 1, 1])
        table.say("ann", "/risk climb the water tower", dice=[1, 6, 2, 3, 4])
        table.say("zed", "/infect Rex", room="dm")
        table.say("zed", "/fix supplies 5")
        yield table


@pytest.fixture
def campaign(played):
    return played.campaign.id
