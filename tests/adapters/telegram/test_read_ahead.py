"""A quiet chat does not wait behind a flood in Telegram's one queue of updates."""

import asyncio

import pytest

from sd_core.ports import Message, plain
from sd_telegram.inbound import read_ahead
from tests.support.bot import eventually
from tests.support.bot_api.desk import adapter_on

FLOOD = [f"line {number}" for number in range(250)]


def heard(desk):
    return [plain(said.text) for said in desk.inputs if isinstance(said, Message)]


def flood(room, zed, ann):
    for line in FLOOD:
        zed.say(room, f"/{line}")
    ann.say(ann.dm, "/quiet")


def is_stored(memory):
    return any(value for key, value in memory.items() if key.startswith("ahead"))


@pytest.mark.parametrize(("most_bytes", "place"), [(10**6, 0), (1, 250)])
async def test_the_quiet_chat_goes_first_as_far_as_the_limit_allows(
    desk, room, zed, ann, monkeypatch, most_bytes, place
):
    monkeypatch.setattr(read_ahead, "MOST_BYTES", most_bytes)
    flood(room, zed, ann)
    await eventually(lambda: len(heard(desk)) > len(FLOOD) and not is_stored(desk.memory))
    lines = heard(desk)
    assert lines.index("/quiet") == place
    assert [line[1:] for line in lines if line != "/quiet"] == FLOOD


async def test_reading_ahead_never_repeats_an_offset(api, desk, room, zed, ann):
    await api.until(lambda: api.called("get_updates")[-1].parameters["timeout"])
    flood(room, zed, ann)
    await eventually(lambda: len(heard(desk)) > len(FLOOD))
    assert api.updates.throttled == 0


async def test_what_was_fetched_ahead_outlasts_a_restart(api, zed, ann):
    room, memory = api.group("Bunker", owner=zed), {}
    async with adapter_on(api, memory) as desk:
        await desk.received()
        desk.receive = lambda *_: asyncio.Event().wait()
        flood(room, zed, ann)
        await eventually(lambda: memory.get("ahead:2"))
    async with adapter_on(api, memory) as desk:
        await eventually(lambda: not is_stored(memory))
    assert [line[1:] for line in dict.fromkeys(heard(desk)) if line != "/quiet"] == FLOOD


async def test_what_was_said_during_downtime_keeps_its_order(api, zed, ann):
    flood(api.group("Bunker", owner=zed), zed, ann)
    async with adapter_on(api) as desk:
        assert heard(desk)[len(FLOOD) :] == ["/quiet"]
