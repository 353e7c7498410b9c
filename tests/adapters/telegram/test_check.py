"""`check` explains each of an admin's usual mistakes."""

import msgspec
import pytest

from sd_telegram import platform
from sd_telegram.settings import Settings


@pytest.fixture
def faults(api, tmp_path):
    async def faults(**changes):
        findings = await platform().check(Settings(**api.settings | changes), tmp_path, [])
        assert not any(api.token in finding.text for finding in findings)
        return " ".join(finding.text for finding in findings if not finding.ok)

    return faults


async def test_a_sound_set_up_has_no_fault_and_is_never_polled(api, zed, faults):
    assert await faults(allowed_chats={api.group("Bunker", owner=zed).id}) == ""
    assert not api.called("get_updates")


async def test_a_wrong_token_is_sent_to_botfather(faults):
    assert "@BotFather" in await faults(token="123456:wrong")


async def test_an_address_with_no_bot_api_is_blamed_rather_than_the_token(api, faults):
    assert "api_url" in await faults(api_url=f"{api.url}/elsewhere")


async def test_a_server_that_does_not_answer_is_named(api, faults):
    api.fail("drop")
    assert f"Cannot reach Telegram at {api.url}" in await faults()


async def test_a_webhook_is_found(api, faults):
    api.webhook = "https://example.org/hook"
    assert "webhook" in await faults()


async def test_a_bot_that_may_not_join_groups_is_found(api, faults):
    api.joins_groups = False
    assert "/setjoingroups" in await faults()


@pytest.mark.parametrize(
    ("status", "fault"),
    [("left", "is not in"), ("restricted", "may not write"), ("member", "misses typed commands")],
)
async def test_missing_rights_in_a_listed_group_are_explained(api, zed, faults, status, fault):
    assert fault in await faults(allowed_chats={api.group("Bunker", owner=zed, bot=status).id})


async def test_a_listed_group_is_followed_to_its_new_id(api, zed, faults):
    old = api.group("Bunker", owner=zed, type="group")
    old.upgrade()
    assert await faults(allowed_chats={old.id}) == ""


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("token", "hunter2"),
        ("api_url", "127.0.0.1:8081"),
        ("allowed_chats", [42]),
        ("pace", -1),
        ("proxy", "ftp://a:hunter2@gate"),
    ],
)
def test_a_wrong_setting_is_refused_by_name_and_not_repeated(key, value):
    with pytest.raises(msgspec.ValidationError, match=key) as refusal:
        msgspec.convert({"token": "1:a", key: value}, Settings)
    assert str(value) not in str(refusal.value)
