"""One person's flood, files or absence costs the others nothing."""

import asyncio
import re

import pytest

from sd_core.ports import Account, Opened, Unreachable
from sd_core.runtime.inbound.holding import meter
from sd_core.runtime.outbound import files
from sd_core.runtime.store.outbox import LONGEST_WAIT
from tests.support.bot import eventually


def rolls(chat, place):
    return [int(sides) for sides in re.findall(r"1d(\d+)", "\n".join(chat.texts(place)))]


@pytest.mark.parametrize("sender", ["mal", "mal{room}"])
async def test_a_flood_over_many_rooms_waits_and_a_quiet_room_does_not(
    two_chats, red, monkeypatch, sender
):
    now = two_chats.clock.now()
    monkeypatch.setattr(two_chats.clock, "now", lambda: now)
    monkeypatch.setattr(meter, "PACE", 1000)
    for sides in range(2, 10):
        for room in range(30):
            await red.say(sender.format(room=room), f"/roll d{sides}", f"#{room}")
    held = two_chats.store.held
    # Some have been let through meanwhile, and more of them on a slow machine.
    assert sum(map(held.count_in, held.addresses())) > 60
    await red.say("ann", "/roll", "#quiet")
    assert (red.accepted, held.count_in("red:#quiet")) == (True, 0)
    await eventually(lambda: not held.addresses())
    await two_chats.delivered()
    assert [rolls(red, f"#{room}") for room in range(30)] == [list(range(2, 10))] * 30


async def test_people_who_wait_for_each_reply_play_on_during_a_flood_over_many_rooms(
    two_chats, red, monkeypatch
):
    now = two_chats.clock.now()
    monkeypatch.setattr(two_chats.clock, "now", lambda: now)
    two_chats.host.referee.release = lambda address: None
    for number in range(120):
        await red.say("mal", "/roll", f"#{number % 30}")
    assert two_chats.store.held.addresses()
    for who in ("ann", "bob", "ann"):
        assert "1d6" in (await red.ask(who, "/roll", "#quiet")).text


async def test_one_person_cannot_flood_rooms_that_have_each_had_their_reply(
    two_chats, red, monkeypatch
):
    now = two_chats.clock.now()
    monkeypatch.setattr(two_chats.clock, "now", lambda: now)
    two_chats.host.referee.release = lambda address: None
    for room in range(100):
        now += 0.1
        await red.ask("mal", "/roll", f"#{room}")
    await two_chats.delivered()
    for room in range(100):
        await red.say("mal", "/roll", f"#{room}")
    assert len(two_chats.store.held.addresses()) > 30


async def test_someones_start_wakes_no_other_queue(two_chats, red):
    red.faults["send"] = Unreachable()
    for who in ("bob", "cat", "dan"):
        await red.say(who, "/roll", "dm")
    await eventually(lambda: len(red.attempts) == 3)
    red.faults.clear()
    two_chats.host.referee.receive(Opened(id="start", place=Account("red:bob", "Bob")))
    assert two_chats.store.outbox.dirty == {"red:bob"}


async def test_what_waits_for_someone_unreachable_expires(two_chats, red):
    red.faults["send", "bob"] = Unreachable()
    red.held.add("cat")
    for who in ("bob", "cat"):
        await red.say(who, "/roll", "dm")
    await eventually(lambda: two_chats.store.rooms.is_closed("red:bob"))
    two_chats.clock.offset += LONGEST_WAIT - 4000
    await red.say("ann", "Still here.")
    assert two_chats.store.outbox.addresses() == ["red:bob", "red:cat"]
    two_chats.clock.offset += 8000
    await red.say("ann", "Still here.")
    assert two_chats.store.outbox.addresses() == ["red:cat"]


@pytest.fixture
async def rooms(bridged, blue):
    """Blue's linked rooms."""
    for number in range(4):
        await bridged.link(blue, f"#{number}")
    await bridged.delivered()
    return ["#table", *(f"#{number}" for number in range(4))]


def files_in(chat, place):
    return [post.parcel.file.content for post in chat.posts[place] if post.parcel.file]


async def test_a_file_is_fetched_once_for_all_rooms(bridged, red, blue, rooms):
    fetched, download = [], red.download
    red.download = lambda *arguments: fetched.append(1) or download(*arguments)
    await red.share("ann", "map.png", b"the map")
    await bridged.delivered()
    assert ([files_in(blue, room) for room in rooms], len(fetched)) == ([[b"the map"]] * 5, 1)


async def test_the_files_in_memory_have_a_limit(bridged, red, blue, rooms, monkeypatch):
    monkeypatch.setattr(files, "MOST_IN_MEMORY", 250)
    blue.attempts.clear()
    blue.faults["send"] = slow = asyncio.Event()
    await red.share("ann", "map.png", b"x" * 100)
    await eventually(lambda: len(blue.attempts) >= 2)
    await asyncio.sleep(0.2)
    assert len(blue.attempts) == 2
    slow.set()
    await bridged.delivered()
    assert all(files_in(blue, room) for room in rooms)
