"""The local server is all that stands for Telegram, so its strictness is tested too."""

import asyncio

import pytest
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, Conflict, Forbidden, RetryAfter

LONG_DATA = InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data="é" * 33)]])


@pytest.fixture
async def client(api):
    async with Bot(api.token, f"{api.url}/bot") as client:
        yield client


async def test_it_refuses_what_telegram_refuses(api, zed, client):
    group = api.group("Bunker", owner=zed)
    for cause, message in [
        ("too long", {"text": "🧟" * 2049}),
        ("empty", {"text": " \n"}),
        ("parse entities", {"text": "1 < 2", "parse_mode": "HTML"}),
        ("parse entities", {"text": "<b><i>x</b></i>", "parse_mode": "HTML"}),
        ("data_invalid", {"text": "x", "reply_markup": LONG_DATA}),
        ("thread not found", {"text": "x", "message_thread_id": 9}),
        ("replied not found", {"text": "x", "reply_to_message_id": 9}),
        ("wrong parameters", {"text": "x", "api_kwargs": {"colour": 1}}),
    ]:
        with pytest.raises(BadRequest, match=f"(?i){cause}"):
            await client.send_message(group.id, **message)
    with pytest.raises(Forbidden):
        await client.send_message(zed.id, "x")


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_flood_is_told_to_wait(api, zed, client):
    api.limits.pace = 100
    group = api.group("Bunker", owner=zed)
    for _ in range(5):
        await client.send_message(group.id, "x")
    with pytest.raises(RetryAfter):
        await client.send_message(group.id, "x")


async def test_privacy_mode_hides_talk_and_bare_commands_until_the_bot_has_spoken(api, zed, client):
    group = api.group("Bunker", owner=zed, bot="member")
    for text in ("/early", "!bang", "talk", "/named@referee_bot", "/other@other_bot"):
        zed.say(group, text)
    await client.send_message(group.id, "Hello")
    zed.say(group, "/late")
    zed.say(group, "reply", reply_to=group.sent[0])
    heard = [update.message.text for update in await client.get_updates() if update.message]
    assert heard == ["/named@referee_bot", "/late", "reply"]


async def test_an_update_comes_again_until_it_is_confirmed(zed, client):
    zed.say(zed.dm, "/help")
    [update] = await client.get_updates()
    assert await client.get_updates() == (update,)
    assert await client.get_updates(update.update_id + 1) == ()


async def test_a_poll_that_repeats_an_offset_is_made_to_wait(api, client, zed):
    assert not await client.get_updates(offset=5)
    repeated = asyncio.create_task(client.get_updates(offset=5))
    await api.until(lambda: api.updates.is_waiting)
    zed.say(zed.dm, "Hello")
    assert (len(await repeated), api.updates.throttled) == (1, 1)


async def test_a_second_poll_ends_the_first(api, client):
    first = asyncio.create_task(client.get_updates(timeout=30))
    await api.until(lambda: api.called("get_updates"))
    async with Bot(api.token, f"{api.url}/bot") as rival:
        await rival.get_updates(offset=1)
    with pytest.raises(Conflict):
        await first
