import pytest

from tests.support.bot import running_bot
from tests.support.process import section


@pytest.fixture
def account(synapse):
    """The bot's own, on Matrix."""
    return synapse.register("Bot")


@pytest.fixture
async def bot(api, account, tmp_path):
    config = section("telegram", api.settings) + section("matrix", account.settings)
    async with running_bot(tmp_path / "bot", config) as bot:
        yield bot
