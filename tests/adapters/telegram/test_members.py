"""What the adapter tells the core of who is in a group, and what it forgets of a person."""

import json
import math

import pytest

from sd_core.ports import Board, Membership, MenuEntry, Span, Standing
from sd_telegram.chats import members
from sd_telegram.inbound import people
from tests.support.bot import eventually
from tests.support.bot_api.desk import adapter_on, id_of

PRESENT, LEFT, BANNED = Standing


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(people, "BAN_SETTLES", 0.05)


def told(desk):
    return [said.standing for said in desk.inputs if isinstance(said, Membership)]


@pytest.mark.parametrize("status", ["administrator", "member"])
async def test_leaving_joining_and_a_ban_are_told_for_the_whole_group(api, desk, zed, ann, status):
    group = api.group("Bunker", owner=zed, bot=status)
    await desk.received()
    for change, standing in [(group.leave, LEFT), (group.join, PRESENT), (group.ban, BANNED)]:
        change(ann)
        await api.confirmed()
        await eventually(lambda standing=standing: told(desk)[-1:] == [standing])
    assert {(said.room, said.account) for said in desk.inputs} == {(id_of(group), id_of(ann))}
    assert len({said.id for said in desk.inputs}) == len(desk.inputs)
    assert not any(str(ann.id) in said.id for said in desk.inputs)


@pytest.mark.parametrize("how", ["remove", "brief ban"])
async def test_a_removal_is_no_ban(api, desk, room, ann, bob, how):
    room.remove(ann) if how == "remove" else room.ban(ann, seconds=60)
    room.ban(bob, seconds=86_400)
    await eventually(lambda: BANNED in told(desk))
    assert {said.standing for said in desk.inputs if said.account == id_of(ann)} == {LEFT}


async def test_a_promotion_a_mute_a_bot_and_a_strange_group_are_no_news(api, zed, ann):
    listed, strange = api.group("Bunker", owner=zed), api.group("Mall", owner=zed)
    async with adapter_on(api, allowed_chats=frozenset({listed.id})) as desk:
        listed.set_status(ann, "administrator")
        listed.set_status(ann, "restricted")
        listed.join(api.user("Dicebot", is_bot=True))
        strange.leave(ann)
        await api.confirmed()
        assert told(desk) == []


async def test_a_standing_is_asked_for_once_in_a_while(api, desk, zed, ann, bob, monkeypatch):
    group = api.group("Bunker", owner=zed, bot="member")
    places = [id_of(group), id_of(group.topic("Attic"))]
    assert [await desk.adapter.standing(place, id_of(ann)) for place in places] == [PRESENT] * 2
    assert len(api.called("get_chat_member")) == 1
    monkeypatch.setattr(members, "TTL", 0)
    assert await desk.adapter.standing(places[1], id_of(bob)) is PRESENT
    for status, standing in [("left", LEFT), ("kicked", BANNED), ("restricted", PRESENT)]:
        group.set_status(bob, status)
        assert await desk.adapter.standing(places[1], id_of(bob)) is standing


async def test_whoever_speaks_in_the_group_is_asked_about_again(api, desk, zed, ann):
    group = api.group("Bunker", owner=zed, bot="member")
    group.set_status(ann, "left")
    assert await desk.adapter.standing(id_of(group), id_of(ann)) is LEFT
    group.set_status(ann, "member")
    ann.say(group, "/status@referee_bot")
    await api.confirmed()
    assert await desk.adapter.standing(id_of(group), id_of(ann)) is PRESENT


@pytest.mark.parametrize("fault", [400, 429, 502, "hang"])
@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_standing_that_cannot_be_learned_is_none_and_is_not_asked_for_again(
    api, desk, room, ann, monkeypatch, fault
):
    monkeypatch.setattr(members, "PATIENCE", 0.3)
    api.fail(fault, "get_chat_member", times=math.inf)
    for _ in range(2):
        assert await desk.adapter.standing(id_of(room), id_of(ann)) is None
    await api.until(lambda: len(api.called("get_chat_member")) == 1)


async def test_all_that_the_core_cannot_find_of_a_person_is_forgotten(api, desk, room, ann, bob):
    for place in (room, ann.dm):
        ann.say(place, "Hello")
        await api.confirmed()
        menu = (MenuEntry("risk", "Risk"),)
        await desk.adapter.show_board(id_of(place), Board((Span("Ann plays Nadia"),), menu))
    updates = [{"message": who.say(room, "Hi").json()} for who in (ann, bob)]
    await api.confirmed()
    desk.memory |= {
        f"turned-away:{ann.id}": "yes",
        "ahead:0": json.dumps(updates),
    }
    await desk.adapter.forget(id_of(ann))
    left = str({k: v for k, v in desk.memory.items() if v and not k.endswith(id_of(ann))})
    assert [word for word in ("Ann", str(ann.id), "Bob") if word in left] == ["Bob"]
    assert ann.id not in api.menus
