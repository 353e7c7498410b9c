import pytest

from tests.support.bot_api import BotApi


@pytest.fixture
async def api():
    async with BotApi() as api:
        yield api
