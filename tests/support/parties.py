"""Fixtures: games in their first session, with `zed` as ZM and three supplies."""

import pytest


@pytest.fixture
def party(table):
    """The booklet and both add-ons."""
    table.begin(ann="fast Nadia Voss", bob="strong Rex", cat="clever June", supplies=3)
    return table


@pytest.fixture
def forum(table):
    table.begin("forum", ann="fast Nadia Voss", bob="strong Rex", cat="helpless Theo", supplies=3)
    return table


@pytest.fixture
def same_time(monkeypatch):
    """Every table starts at the same moment, so that two games can be compared."""
    monkeypatch.setattr("time.time", lambda: 1_800_000_000.0)
