import asyncio
import re
import time

import pytest

from sd_core.ports import Moved
from sd_core.runtime.inbound.holding import gate, meter
from sd_core.runtime.inbound.holding.meter import PERSON_BURST, ROOM_BURST
from tests.support.bot import eventually

ROOM, WARNING = "red:#table", "slowing them down"


@pytest.fixture(autouse=True)
def frozen(two_chats, monkeypatch):
    """No allowance refills, and nothing held is released, until the returned function is called."""
    now = two_chats.clock.now()
    monkeypatch.setattr(two_chats.clock, "now", lambda: now)
    monkeypatch.setattr(meter, "PACE", 1000)
    two_chats.host.referee.release = lambda address: None
    return lambda: vars(two_chats.host.referee).pop("release")


async def burst(chat, senders, first=1, **more):
    """Numbered rolls, none of which waits for a reply."""
    chat.held.add("#table")
    for number, who in enumerate(senders, first):
        await chat.say(who, f"/roll d{number}", **more)
    chat.held.clear()


def rolled(chat, place="#table"):
    return [int(sides) for sides in re.findall(r"1d(\d+)", "\n".join(chat.texts(place)))]


def said(chat, words):
    return "\n".join(chat.texts()).count(words)


async def test_a_flood_is_warned_once_and_then_runs_whole_and_in_order(two_chats, red, frozen):
    await burst(red, ["mal"] * 100)
    await two_chats.delivered()
    assert len(rolled(red)) == PERSON_BURST
    frozen()
    await eventually(lambda: len(rolled(red)) == 100)
    assert (rolled(red), said(red, WARNING)) == (list(range(1, 101)), 1)


async def test_others_play_on_during_one_persons_flood(two_chats, red):
    await burst(red, ["mal"] * (ROOM_BURST + 1))
    assert "1d777" in (await red.ask("ann", "/roll d777", "#attic")).text
    await burst(red, ["ann"], first=888)
    await eventually(lambda: 888 in rolled(red))
    assert two_chats.store.held.count_in(ROOM) == ROOM_BURST + 1 - PERSON_BURST


async def test_in_a_flooded_room_the_senders_take_turns(two_chats, red, frozen):
    await burst(red, [f"bot{n % 5}" for n in range(ROOM_BURST + 30)] + ["ann"])
    assert two_chats.store.held.count_in(ROOM) == 31
    frozen()
    await eventually(lambda: len(rolled(red)) == ROOM_BURST + 31)
    assert rolled(red).index(ROOM_BURST + 31) <= ROOM_BURST + 10


async def test_forty_commands_at_once_are_no_flood(two_chats, red):
    await burst(red, ["ann"] * 40)
    await two_chats.delivered()
    assert (len(rolled(red)), said(red, WARNING)) == (40, 0)


async def test_people_who_wait_for_each_reply_are_never_slowed(two_chats, red):
    async def play(who):
        for _ in range(PERSON_BURST + 2):
            heard = said(red, f"{who} rolls")
            await red.say(who, "/roll")
            assert not two_chats.store.held.count_in(ROOM)
            await eventually(lambda heard=heard: said(red, f"{who} rolls") > heard)

    await asyncio.gather(*map(play, ["Ann", "Bob", "Cat", "Dan"]))


async def test_what_was_sent_while_the_bot_was_down_is_no_flood(two_chats, red):
    red.desk.caught_up.clear()
    await burst(red, ["ann"] * 100)
    red.desk.listening()
    await burst(red, ["ann"], first=101)
    await two_chats.delivered()
    assert (len(rolled(red)), said(red, WARNING)) == (101, 0)


async def test_what_was_sent_over_an_outage_is_no_flood(two_chats, red):
    for number in range(1, 101):
        await burst(red, ["ann"], first=number, sent_at=time.time() - 600 + number)
    await two_chats.delivered()
    assert (len(rolled(red)), said(red, WARNING)) == (100, 0)


async def test_talk_is_never_held(two_chats, red):
    await burst(red, ["mal"] * (PERSON_BURST + 1))
    await red.say("mal", "Sorry, that was the cat.")
    assert two_chats.store.held.count_in(ROOM) == 1


async def test_past_the_bound_commands_are_refused_and_told_so_once(two_chats, red, monkeypatch):
    monkeypatch.setattr(gate, "MOST_FROM_A_PERSON", 10)
    await burst(red, ["mal"] * 100)
    await two_chats.delivered()
    assert red.accepted is False
    assert (two_chats.store.held.count_in(ROOM), said(red, "Too many commands")) == (10, 1)


async def test_held_commands_outlast_a_restart_and_follow_their_room(two_chats, red):
    await burst(red, ["mal"] * (PERSON_BURST + 3))
    await two_chats.delivered()
    await red.desk.receive(Moved(id="moved", old=ROOM, new="red:#new"))
    await two_chats.restart()
    await eventually(lambda: len(rolled(red, "#new")) == 3)
    assert rolled(red, "#new") == [PERSON_BURST + n for n in (1, 2, 3)]
