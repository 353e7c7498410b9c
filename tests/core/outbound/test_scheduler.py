"""Many rooms behind one rate limit."""

import asyncio

import pytest

from tests.support.bot import eventually

ROOMS = [f"#{number}" for number in range(12)]


@pytest.fixture
async def bot(two_chats, red, monkeypatch):
    """Every room has a clock running, and no board falls due."""
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 600)
    monkeypatch.setattr("sd_core.runtime.outbound.sender.AFTER_ANSWERS", 0)
    for room in ROOMS:
        for line in ("/new", "/npc fast Nadia", "/begin"):
            await red.say(f"zm{room}", line, room)
    await two_chats.delivered()
    red.attempts.clear()
    red.asked.clear()
    return two_chats


async def lined_up(chat, rooms):
    await eventually(lambda: set(chat.asked) >= set(rooms))


def order(chat):
    return [parcel.to.partition(":")[2] for parcel in chat.attempts]


async def test_an_answer_overtakes_the_ticks_of_other_rooms(bot, red):
    red.allowance = 0
    await bot.wait("10m")
    await red.say("ann", "/roll", "#elsewhere")
    await lined_up(red, ROOMS)
    red.allowance = 99
    await bot.delivered()
    assert order(red) == ["#elsewhere", *ROOMS]


async def test_an_answer_brings_its_own_rooms_tick_along(bot, red):
    red.allowance = 0
    await bot.wait("10m")
    await red.say("ann", "/roll", ROOMS[-1])
    await lined_up(red, ROOMS[:-1])
    red.allowance = 99
    await bot.delivered()
    assert order(red) == [ROOMS[-1], *ROOMS[:-1]]
    assert red.texts(ROOMS[-1])[-1].index("Day 2") < red.texts(ROOMS[-1])[-1].index("1d6")


async def test_a_game_reply_overtakes_talk_for_another_room(bridged, red, blue):
    blue.allowance = 0
    await red.say("ann", "hello")
    await blue.say("bob", "/sheet", "dm")
    blue.allowance = 99
    await bridged.delivered()
    assert order(blue) == ["bob", "#table"]


async def test_the_last_message_allowed_goes_to_the_table_and_not_to_an_aside(bridged, red):
    red.allowance = 1
    bridged.dice(*[1] * 9)
    await red.ask("ann", "/risk run")
    red.allowance = 99
    await bridged.delivered()
    assert order(red) == ["#table", "zed"]


async def test_only_the_first_room_in_line_watches_the_limit(bot, red):
    red.allowance = 0
    await bot.wait("10m")
    await lined_up(red, ROOMS)
    await eventually(lambda: red.asked[-4:] == ROOMS[:1] * 4)
    assert len(red.asked) < 3 * len(ROOMS)


async def test_ticks_that_hang_hold_up_neither_an_answer_nor_the_other_ticks(bot, red, monkeypatch):
    monkeypatch.setattr("sd_core.runtime.outbound.scheduler._LANE_TIME", 0.4)
    for room in ROOMS:
        red.faults["send", room] = asyncio.Event()
    await bot.wait("10m")
    await eventually(lambda: red.attempts[3:])
    await red.ask("ann", "/roll", "#elsewhere")
    await eventually(lambda: len(red.attempts) > len(ROOMS))
    assert "#elsewhere" in order(red)[:-1]
