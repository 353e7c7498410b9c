import pytest

from tests.support.plugins import plugin  # noqa: F401


@pytest.fixture
def olga(api):
    """An operator, who has opened a private chat with the bot."""
    user = api.user("Olga")
    user.dm.statuses[api.bot] = "member"
    return user


@pytest.fixture
def zed(api):
    return api.user("Zed")


@pytest.fixture
def group(api, zed):
    return api.group("Bunker", owner=zed)
