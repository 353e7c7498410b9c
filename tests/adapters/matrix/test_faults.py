"""Downtime, of the bot or of its homeserver, with nothing lost or doubled."""

import asyncio
import logging

import pytest
from nio import ToDeviceMessage

from sd_matrix.inbound import sync

pytestmark = pytest.mark.long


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
    # The bot must speak first. Otherwise it has no need to claim a key.
    await zed.hear(room)
    await zed.ask(room, "!roll d2", "1d2")
    faults.append(proxy.fail("/send/m.room.encrypted", 504, delivered=True))
    await zed.ask(room, "!roll d3", "1d3")
    faults += [proxy.fail("/send/m.room.encrypted", status) for status in (429, 401)]
    assert await referee.rolls(zed, room) == [2, 3]
    assert all(heard.encrypted for heard in zed.messages(room))
    assert [fault for fault in faults if fault.times] == []


async def test_a_join_that_comes_before_the_invitation_is_stored_is_tried_again(
    make_referee, proxy, zed
):
    referee = await make_referee(homeserver=proxy.url)
    too_early = proxy.fail("/join/", 403, times=2, errcode="M_FORBIDDEN")
    await zed.ask(await zed.create_room(referee.user), "!roll d2", "1d2")
    assert not too_early.times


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
    assert warnings == ["matrix cannot be reached, and will be tried again: HTTP 502."]


async def test_a_malformed_event_does_not_block_the_next(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await zed.say(room, "Hello", html=f"&#{'9' * 5000};")
    half_a_pair = "\ud83e"
    await zed.say(room, f"!roll d3 {half_a_pair}")
    # Stock nio would copy this relation into the clear, where the homeserver would refuse it.
    relation = {"m.in_reply_to": {"event_id": half_a_pair}}
    content = {"msgtype": "m.text", "body": "!roll d4", "m.relates_to": relation}
    sealed = zed.client.olm.group_encrypt(room, {"type": "m.room.message", "content": content})
    await zed.send_as_is(room, "m.room.encrypted", sealed)
    assert 4 not in await referee.rolls(zed, room)


async def test_a_message_is_read_without_the_deprecated_sender_key(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    kind, sealed = zed.client.encrypt(room, "m.room.message", {"body": "!roll d3"})
    del sealed["sender_key"], sealed["device_id"]
    await zed.send_as_is(room, kind, sealed)
    assert await referee.rolls(zed, room) == [2, 3]


async def test_a_sync_with_no_count_of_one_time_keys_means_that_none_is_left(
    synapse, make_referee, proxy, zed
):
    def leave_out_zero(batch):
        if not any(batch["device_one_time_keys_count"].values()):
            del batch["device_one_time_keys_count"]

    referee = await make_referee(homeserver=proxy.url)
    await referee.stop()
    while referee.claim_key(synapse, zed):
        pass
    proxy.rewrite["/sync"] = leave_out_zero
    await referee.start()
    assert referee.claim_key(synapse, zed)


async def test_a_board_whose_answer_was_lost_is_not_posted_twice(make_referee, proxy, zed):
    referee = await make_referee(homeserver=proxy.url, rate_limit_lifted=True)
    room = await zed.create_room(referee.user, encrypted=False)
    await zed.hear(room)
    await zed.set_power(room, referee.user, 50)
    fault = proxy.fail("/send/m.room.message/board-", 504, delivered=True)
    await zed.ask(room, "!new", "new campaign")
    await zed.notice(room, lambda heard: heard.type == "m.room.pinned_events")
    assert not fault.times
    assert sum("Day 1" in heard.body for heard in zed.messages(room)) == 1


@pytest.mark.slow
async def test_play_goes_on_after_the_homeserver_restarts(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await zed.say(room, "!roll d3")
    synapse.stop()
    await asyncio.to_thread(synapse.start)
    assert await referee.rolls(zed, room) == [2, 3]
