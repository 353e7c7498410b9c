"""The bot's description, and the rights that it asks for."""

import math

import msgspec
import pytest

from sd_telegram.settings import Settings
from tests.support.bot_api.desk import adapter_on


async def published(api, **settings):
    api.suggested_rights = set()
    async with adapter_on(api, **settings):
        await api.until(lambda: api.suggested_rights)
    return api.profile


@pytest.fixture(autouse=True)
def quick_restarts(monkeypatch):
    monkeypatch.setattr("tests.support.bot_api.updates.THROTTLE", 0)


async def test_a_new_bot_gets_a_description_and_asks_for_the_rights_that_it_uses(api):
    profile = await published(api)
    assert "/new" in profile["description"]
    assert "The Shotgun Diaries" in profile["short_description"]
    assert api.suggested_rights == {"can_manage_chat", "can_pin_messages", "can_manage_topics"}


async def test_what_the_owner_wrote_stays_until_a_key_replaces_it(api):
    api.profile["description"] = "From BotFather"
    assert (await published(api))["description"] == "From BotFather"
    profile = await published(api, description="Ours", short_description="")
    assert profile == {"description": "Ours", "short_description": ""}


async def test_the_default_returns_when_the_key_is_removed(api):
    memory = {}
    async with adapter_on(api, memory, description="Ours"):
        await api.until(lambda: memory.get("description") == "Ours")
    async with adapter_on(api, memory):
        await api.until(lambda: "/new" in api.profile["description"])


@pytest.mark.parametrize("status", [400, 404])
async def test_a_refused_description_is_logged_and_stops_nothing(api, caplog, status):
    api.fail(status, "set_my_description", times=math.inf)
    assert (await published(api))["short_description"]
    assert str(status) in caplog.text


def test_a_description_that_is_too_long_is_refused_by_name():
    with pytest.raises(msgspec.ValidationError, match=r"120.*short_description"):
        msgspec.convert({"token": "1:a", "short_description": "x" * 121}, Settings)
