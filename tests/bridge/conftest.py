import pytest

from tests.support.bot import running_bot
from tests.support.process import section


@pytest.fixture
def account(synapse):
    """The bot's own, on Matrix."""
    return synapse.register("Bot")


@pytest.fixture
async def bot(api, account, tmp_path, monkeypatch):
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 0.1)
    monkeypatch.setattr("sd_core.runtime.outbound.sender.AFTER_ANSWERS", 0.03)
    config = section("telegram", api.settings) + section("matrix", account.settings)
    async with running_bot(tmp_path / "bot", config) as bot:
        yield bot
