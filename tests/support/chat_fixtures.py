"""Fixtures for the two platforms in memory."""

import pytest

from tests.support.chats import TwoChats


@pytest.fixture
async def two_chats(tmp_path, monkeypatch):
    monkeypatch.setattr("sd_core.runtime.outbound.sender.AFTER_ANSWERS", 0.03)
    bot = TwoChats(tmp_path)
    await bot.start()
    yield bot
    await bot.stop()


@pytest.fixture
async def bridged(two_chats):
    """The bot, with the game of `TwoChats.begin`."""
    await two_chats.begin()
    return two_chats


@pytest.fixture
def red(two_chats):
    return two_chats.red


@pytest.fixture
def blue(two_chats):
    return two_chats.blue
