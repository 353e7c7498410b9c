"""Outages, restarts and rate limits."""

import asyncio

import pytest

from sd_core.ports import Closed, Opened, RateLimited, RetryLater, Room, Undeliverable
from tests.support.bot import eventually


async def test_one_platform_plays_on_and_the_other_gets_its_backlog_in_order(bridged, red, blue):
    blue.faults["send"] = RetryLater()
    for number in range(3):
        await red.say("zed", f"talk {number}")
        await red.ask("zed", f"/narrate scene {number}")
    blue.faults.clear()
    await bridged.delivered()
    heard = [line[-7:] for line in "\n".join(blue.texts()).splitlines() if line[-1:].isdigit()]
    assert heard == ["scene 0", "scene 1", "scene 2", " talk 0", " talk 1", " talk 2"]


async def test_a_room_that_hangs_delays_no_other(bridged, red, blue):
    await bridged.link(blue, "#attic")
    blue.faults["send", "#table"] = asyncio.Event()
    await red.say("zed", "anyone?")
    await eventually(lambda: "Zed: anyone?" in blue.texts("#attic"))


async def test_a_batch_cut_off_by_a_restart_is_sent_again_as_it_was(bridged, red, blue):
    blue.held.add("#table")
    await red.say("zed", "one")
    await red.say("zed", "two")
    blue.faults["send"] = asyncio.Event()
    blue.held.clear()
    await eventually(lambda: blue.attempts)
    await red.say("zed", "three")
    await bridged.stop()
    blue.faults.clear()
    await bridged.start()
    await bridged.delivered()
    cut_off, again, rest = blue.attempts
    assert again == cut_off
    assert rest.id != again.id
    assert blue.texts() == ["Zed: one\nZed: two", "Zed: three"]


async def test_a_batch_that_the_rate_limit_turned_away_may_still_grow(bridged, red, blue):
    blue.faults["send"], blue.allowance = RateLimited(), 1
    await red.say("zed", "one")
    await eventually(lambda: blue.attempts)
    await red.say("zed", "two")
    blue.faults, blue.allowance = {}, 9
    await bridged.delivered()
    assert blue.texts() == ["Zed: one\nZed: two"]


async def test_a_long_message_goes_on_after_a_restart_where_it_stopped(bridged, red, blue):
    text = " ".join(map(str, range(500)))
    blue.allowance = 2
    await red.say("zed", text)
    await eventually(lambda: len(blue.texts()) == 2)
    await bridged.restart()
    blue.allowance = 9
    await bridged.delivered()
    assert "".join(blue.texts()) == f"Zed: {text}"


async def test_what_was_delivered_is_not_sent_again_after_a_restart(bridged, red, blue):
    await red.say("zed", "one")
    await bridged.delivered()
    await bridged.restart()
    await red.say("zed", "two")
    await bridged.delivered()
    assert (red.texts(), blue.texts()) == ([], ["Zed: one", "Zed: two"])


async def test_the_bot_can_be_stopped_the_moment_that_it_is_ready(two_chats):
    await two_chats.restart()
    two_chats.task.cancel()
    await eventually(two_chats.task.done)


async def test_a_room_that_the_bot_left_gets_its_backlog_on_its_return(bridged, red, blue):
    await blue.desk.receive(Closed(id="out", room="blue:#table"))
    await red.say("zed", "still there?")
    await red.ask("zed", "/roll")
    assert blue.attempts == []
    await blue.desk.receive(Opened(id="in", place=Room("blue:#table", "blue table")))
    await bridged.delivered()
    assert blue.texts()[-1] == "Zed: still there?"


@pytest.mark.parametrize("fault", [Undeliverable("never"), KeyError("a bug")])
async def test_a_message_that_can_never_be_sent_blocks_no_other(bridged, red, blue, fault):
    blue.faults["send"] = fault
    await red.say("zed", "one")
    await bridged.delivered()
    blue.faults.clear()
    await red.say("zed", "two")
    await bridged.delivered()
    assert blue.texts() == ["Zed: two"]


async def test_a_full_queue_drops_its_oldest_talk_first(bridged, red, blue, monkeypatch):
    monkeypatch.setattr("sd_core.runtime.store.outbox.MOST_WAITING", 3)
    blue.held.add("#table")
    reply = await red.ask("zed", "/tick")
    for number in range(5):
        await red.say("zed", str(number))
    blue.held.clear()
    await bridged.delivered()
    assert blue.texts() == [reply.text, "Zed: 3\nZed: 4"]
