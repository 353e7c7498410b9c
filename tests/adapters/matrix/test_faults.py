"""Downtime, of the bot or of its homeserver, with nothing lost or doubled."""

import asyncio
import logging

import pytest
from nio import ToDeviceMessage

from sd_matrix import sync
from tests.support.synapse import Proxy


@pytest.fixture
async def proxy(synapse):
    async with Proxy(synapse.url) as proxy:
        yield proxy


async def test_commands_sent_during_downtime_run_once_and_in_order(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await referee.stop()
    backlog = list(range(3, 28))
    for sides in backlog:
        await zed.say(room, f"!roll d{sides}")
    await referee.start()
    await referee.restart()
    assert await referee.rolls(zed, room) == [2, *backlog]


async def test_a_backlog_keeps_its_order_when_its_keys_come_in_pages(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await referee.stop()
    junk = {"algorithm": "m.olm.v1.curve25519-aes-sha2", "sender_key": "?", "ciphertext": 7}
    for _ in range(sync.TO_DEVICE_PAGE):
        await ann.client.to_device(ToDeviceMessage("m.room.encrypted", referee.user.id, "*", junk))
    await ann.say(room, "!roll d3")
    await zed.say(room, "!roll d4")
    await referee.start()
    assert await referee.rolls(zed, room) == [2, 3, 4]


async def test_errors_from_the_homeserver_are_waited_out(make_referee, proxy, zed):
    faults = [
        proxy.fail("/login", 429),
        proxy.fail("/keys/upload", 502, delivered=True),
        proxy.fail("/keys/device_signing", 502, delivered=True),
        proxy.fail("/sync", 503, times=2),
        proxy.fail("/join/", 500),
        proxy.fail("/keys/claim", 502),
        proxy.fail("/sendToDevice/", 502),
    ]
    referee = await make_referee(homeserver=proxy.url)
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    faults.append(proxy.fail("/send/m.room.encrypted", 504, delivered=True))
    await zed.ask(room, "!roll d3", "1d3")
    faults.append(proxy.fail("/send/m.room.encrypted", 429))
    assert await referee.rolls(zed, room) == [2, 3]
    assert all(heard.encrypted for heard in zed.messages(room))
    assert not any(fault.times for fault in faults)


async def test_a_command_costs_one_request_besides_the_sync(make_referee, proxy, zed):
    referee = await make_referee(homeserver=proxy.url)
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    proxy.requests.clear()
    await zed.ask(room, "!roll d3", "1d3")
    extra = [
        path
        for path in proxy.requests
        if not any(part in path for part in ("/sync", "/m.reaction/"))
    ]
    assert ["/send/m.room.encrypted/" in path for path in extra] == [True]


async def test_a_homeserver_that_is_down_at_the_start_costs_one_log_line(
    make_referee, proxy, caplog
):
    proxy.fail("/", 502, times=3)
    await make_referee(homeserver=proxy.url)
    warnings = [r.message for r in caplog.records if r.levelno >= logging.WARNING]
    assert warnings == ["The Matrix homeserver is not answering (HTTP 502). Waiting for it."]


@pytest.mark.slow
async def test_play_goes_on_after_the_homeserver_restarts(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await zed.say(room, "!roll d3")
    synapse.stop()
    await asyncio.to_thread(synapse.start)
    assert await referee.rolls(zed, room) == [2, 3]
