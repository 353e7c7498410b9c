"""How much a game says in a room, and whom it notifies."""

import re

import pytest

pytestmark = pytest.mark.long


def from_bot(referee, player, room):
    return [heard for heard in player.events[room] if heard.sender == referee.user.id]


async def test_a_roll_is_one_event_once_the_table_has_rolled(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    referee.dice(*(6, 1, 1, 1) * 11)
    await ann.ask(room, "!risk warm up", "warm up")
    rolls = [await ann.ask(room, f"!risk wall {n}", f"wall {n}") for n in range(10)]
    offer = await ann.ask(room, "!risk", "%")
    await ann.notice(room, lambda heard: heard.relation.get("event_id") == offer.id)

    events = from_bot(referee, ann, room)
    assert [heard for heard in events[events.index(rolls[0]) :] if heard.body] == [*rolls, offer]
    assert not {roll.id for roll in rolls} & {heard.relation.get("event_id") for heard in events}
    assert not any("Take a risk" in roll.body or "Send a number" in roll.body for roll in rolls)


async def test_a_failure_adds_only_a_ping_of_one_line(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    referee.dice(6, 1, 1, 1)
    first = await ann.ask(room, "!risk warm up", "warm up")
    for n in range(10):
        referee.dice(1, 1 if n % 4 == 0 else 6, 1, 1)
        await ann.ask(room, f"!risk wall {n}", f"wall {n}")
        if n % 4 == 0:
            await ann.hear(room, "your move")

    events = from_bot(referee, ann, room)
    # The number reactions to the game's first choices may come late.
    before = {heard.id for heard in events[: events.index(first) + 1]}
    events = [
        each for each in events if before.isdisjoint([each.id, each.relation.get("event_id")])
    ]
    assert len(events) == 10 + 3, [heard.content for heard in events]
    pings = [
        (heard.body, heard.pings) for heard in events if "matrix.to" in heard.html or heard.pings
    ]
    assert pings == [("Zed, your move.", [zed.id])] * 3
    assert not any(heard.relation for heard in events if heard.says("wall 0"))


async def test_routine_choices_work_without_being_explained(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    card = await ann.ask(room, "!odds", "52%")
    await ann.notice(room, lambda heard: heard.relation.get("event_id") == card.id)
    (begun,) = (heard for heard in ann.events[room] if heard.says("Take a risk"))
    assert "Send a number" not in begun.body
    assert "Send a number" in card.body
    await ann.react(room, begun.id, referee.keycap(begun, "More"))
    await ann.hear(room, "What do you do?")


async def test_the_risk_card_lists_whole_rolls_and_is_never_edited(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    card = await ann.ask(room, "!risk", "52%")
    assert "!odds" not in card.body
    gun = re.search(r"^(\d)\. .*94%", card.body, re.MULTILINE)[1]
    referee.dice(1, 4, 1, 1)
    click = await ann.react(room, card.id, f"{gun}\ufe0f\u20e3")
    await ann.hear(room, "Nadia makes it")

    # A second click on a reaction redacts it.
    await ann.redact(room, click)
    status = await ann.ask(room, "!status", "session 1")
    assert "Nadia makes it" in [each for each in from_bot(referee, ann, room) if each.body][-2].body
    assert ann.messages(room)[-1] == status
    assert not any("m.new_content" in heard.content for heard in ann.events[room])


async def test_no_list_has_more_choices_than_there_are_reactions(referee, zed, ann):
    await referee.begin(await zed.create_room(ann, referee.user), zed, ann)
    panel = await zed.ask(await zed.create_room(referee.user, direct=True), "!panel", "2. ")
    assert 1 < len(re.findall(r"^\d+\. ", panel.body, re.MULTILINE)) <= 10


async def test_the_server_notifies_whoever_must_act_and_nobody_else(synapse, referee, zed, ann):
    def notified(player):
        path, token = "/_matrix/client/v3/notifications", player.client.access_token
        found = synapse.call("GET", path, token=token)["notifications"]
        return {each["event"]["event_id"]: str(each["actions"]) for each in found}

    room = await zed.create_room(ann, referee.user, encrypted=False)
    await referee.begin(room, zed, ann)
    referee.dice(1, 1, 1, 1)
    failed = await ann.ask(room, "!risk climb the fence", "Nadia fails")
    status = await ann.ask(room, "!status", "Day 1")
    ping = await zed.hear(room, "your move")
    assert (failed.msgtype, status.msgtype) == ("m.notice", "m.notice")
    assert (ping.msgtype, ping.pings) == ("m.text", [zed.id])
    assert "sound" in notified(zed)[ping.id]
    assert "sound" not in notified(ann).get(ping.id, "")
    assert status.id not in notified(zed) | notified(ann)
