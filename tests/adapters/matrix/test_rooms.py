"""Invitations, power, kicks and upgrades."""

import logging

import pytest

pytestmark = pytest.mark.long


async def test_an_invitation_from_outside_invites_from_is_declined(make_referee, zed, ann, caplog):
    caplog.set_level(logging.INFO)
    referee = await make_referee(invites_from=[zed.id])
    declined = await referee.leaves(ann, await ann.create_room(referee.user, wait=False))
    assert "Ask the admin" in declined.content["reason"]
    assert f"Declined an invitation from {ann.id}" in caplog.text
    await referee.leaves(ann, await ann.create_room(referee.user, direct=True, wait=False))

    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    chat = await ann.create_room(referee.user, direct=True)
    await ann.ask(chat, "!sheet", "Nadia")
    await ann.client.room_invite(chat, zed.id)
    await referee.leaves(ann, chat)


async def test_an_invitation_pending_at_the_first_start_counts_and_history_does_not(
    make_referee, zed
):
    referee = await make_referee(start=False)
    room = await zed.create_room(referee.user, encrypted=False, wait=False)
    await zed.say(room, "!roll d11")
    await referee.start()
    await zed.sees(room, referee.user)
    assert await referee.rolls(zed, room) == []


@pytest.mark.parametrize("version", ["10", "12"])
async def test_admins_are_the_creator_and_those_at_fifty_for_as_long_as_they_are(
    referee, zed, ann, matrix_player, version
):
    bob = await matrix_player("Bob")
    room = await zed.create_room(ann, bob, referee.user, room_version=version)
    await bob.ask(room, "!new", "new campaign")
    await zed.ask(room, "!set erosion 1", "erosion is 1")
    await zed.set_power(room, ann, 50)
    await ann.ask(room, "!set erosion 2", "erosion is 2")
    await zed.set_power(room, ann, None)
    await ann.ask(room, "!set erosion 3", "Only the Zombie Master")


async def test_a_kick_stops_the_clock_and_a_new_invitation_replays_nothing(referee, zed, ann):
    room = await zed.create_room(ann, referee.user, encrypted=False)
    await referee.begin(room, zed, ann)
    await zed.ask(room, "!roll d11", "1d11")
    await zed.client.room_kick(room, referee.user.id)
    await zed.say(room, "!roll d12")
    await referee.catches_up(zed)
    await referee.wait("1h")

    await zed.invite(room, referee.user)
    assert await referee.rolls(zed, room) == [11]
    await zed.ask(room, "!status", "Day 1")
    await referee.wait("10m")
    await zed.hear(room, "Day 2 dawns")


async def test_replies_wait_while_the_bot_is_muted(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.hear(room)
    await zed.set_power(room, referee.user, -1)
    await zed.say(room, "!roll d11")
    await referee.catches_up(zed)
    await zed.set_power(room, referee.user, 0)
    assert await referee.rolls(zed, room) == [11]


async def test_an_upgraded_room_keeps_its_campaign(synapse, referee, zed):
    old = await zed.create_room(referee.user, room_version="10")
    await zed.ask(old, "!new Dead Mall", "Dead Mall")
    upgrade = f"/_matrix/client/v3/rooms/{old}/upgrade"
    upgraded = synapse.call("POST", upgrade, {"new_version": "12"}, token=zed.client.access_token)
    await referee.catches_up(zed)
    await referee.restart()

    new = upgraded["replacement_room"]
    await zed.invite(new, referee.user)
    await zed.ask(new, "!status", "Dead Mall")


async def test_a_room_that_only_claims_a_predecessor_gets_no_campaign(referee, zed, ann):
    room = await zed.create_room(referee.user)
    started = await zed.ask(room, "!new Dead Mall", "Dead Mall")
    claim = {"room_id": room, "event_id": started.id}
    other = await ann.create_room(referee.user, predecessor=claim)
    await ann.ask(other, "!status", "no campaign")
    await zed.ask(room, "!status", "Dead Mall")
