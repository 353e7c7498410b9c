import pytest

from tests.support.process import BotProcess, section


@pytest.fixture
def zed(api):
    return api.user("Zed")


@pytest.fixture
def group(api, zed):
    return api.group("Bunker", owner=zed)


@pytest.fixture
async def bot(api, tmp_path):
    """On Telegram, and not yet started."""
    async with BotProcess(tmp_path, section("telegram", api.settings)) as bot:
        yield bot
