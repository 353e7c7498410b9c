"""Direct chats, and who can read what."""

import sqlite3
from contextlib import closing

import pytest
from nio import ToDeviceMessage

from sd_matrix.encryption import late_keys
from tests.support.synapse import until
from tests.support.synapse.player import ENCRYPTION

pytestmark = pytest.mark.long


@pytest.fixture
async def den(referee, zed, ann):
    """The ZM's direct chat, with a session on in which Ann plays Nadia."""
    await referee.begin(await zed.create_room(ann, referee.user), zed, ann)
    return await zed.create_room(referee.user, direct=True)


async def test_a_secret_waits_for_its_reader_who_may_join_on_a_new_device(
    referee, zed, ann, den, matrix_player
):
    await zed.ask(den, "!infect Nadia", "secretly infected")
    await until(lambda: ann.client.invited_rooms)
    await referee.restart()
    phone = await matrix_player(ann.user)
    chat = await phone.accept_invitation()
    await phone.hear(chat, "secretly infected")

    await referee.restart()
    await zed.say(den, "!cure Nadia")
    await phone.hear(chat, "cured")
    assert not phone.client.invited_rooms


async def test_a_chat_that_a_third_person_has_joined_gets_no_secret(
    referee, zed, ann, den, matrix_player
):
    eve = await matrix_player("Eve")
    shared = await ann.create_room(referee.user, direct=True)
    await ann.ask(shared, "!sheet", "Nadia")
    await ann.invite(shared, eve)
    await eve.client.room_leave(shared)
    await zed.say(den, "!infect Nadia")
    await ann.hear(await ann.accept_invitation(), "secretly infected")
    assert not any("secretly" in heard.body for heard in ann.messages(shared))


async def test_someone_who_left_their_chat_is_invited_to_another(referee, zed, ann, den):
    first = await ann.create_room(referee.user, direct=True)
    await ann.hear(first)
    await ann.client.room_leave(first)
    await zed.say(den, "!infect Nadia")
    await ann.hear(await ann.accept_invitation(), "secretly infected")


async def test_an_unencrypted_direct_chat_is_answered_in_an_encrypted_one(referee, zed):
    clear = await zed.create_room(referee.user, direct=True, encrypted=False)
    await zed.hear(clear, "not encrypted")
    await zed.say(clear, "!roll d11")
    assert (await zed.hear(await zed.accept_invitation(), "1d11")).encrypted
    assert len(zed.messages(clear)) == 1


async def test_a_private_choice_has_no_fixed_number_and_is_taken_by_reaction(referee, zed, den):
    offers = [await zed.ask(den, "!panel", "Attack") for _ in range(6)]
    assert len({referee.number(offer, "Attack") for offer in offers}) > 1
    await zed.react(den, offers[-1].id, str(referee.number(offers[-1], "Attack")))
    await zed.hear(den, "Attack: 1 zombie")


async def test_a_newcomer_and_a_new_device_can_read_the_next_reply(
    referee, zed, ann, matrix_player
):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d11", "1d11")
    await zed.invite(room, ann)
    await zed.say(room, "!roll d12")
    await ann.hear(room, "1d12")
    phone = await matrix_player(ann.user)
    await zed.say(room, "!roll d13")
    await phone.hear(room, "1d13")


async def test_the_room_key_changes_when_someone_leaves(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    before = await zed.ask(room, "!roll d11", "1d11")
    assert (await zed.ask(room, "!roll d12", "1d12")).key == before.key
    await ann.client.room_leave(room)
    assert (await zed.ask(room, "!roll d13", "1d13")).key != before.key


async def test_a_message_is_read_when_its_key_comes_late_even_after_a_restart(referee, zed):
    room = await zed.create_room(referee.user)
    async with zed.keys_withheld(room):
        await zed.say(room, "!roll d11")
        await referee.catches_up(zed)
        await referee.restart()
    await zed.hear(room, "1d11")
    assert await referee.rolls(zed, room) == [11]


async def test_a_message_that_stays_unreadable_is_owned_up_to_once(referee, zed, monkeypatch):
    monkeypatch.setattr(late_keys, "TIMEOUT", 0.2)
    room = await zed.create_room(referee.user)
    async with zed.keys_withheld(room):
        await zed.ask(room, "!roll d11", "could not read")
        await referee.restart()
    assert await referee.rolls(zed, room) == []
    assert sum("could not read" in heard.body for heard in zed.messages(room)) == 1


async def test_an_encrypted_command_that_is_posted_again_never_runs_again(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    said = await zed.say(room, "!roll d11")
    path, token = f"/_matrix/client/v3/rooms/{room}", zed.client.access_token
    sealed = synapse.call("GET", f"{path}/event/{said}", token=token)["content"]
    for txn in "before", "after":
        synapse.call("PUT", f"{path}/send/m.room.encrypted/{txn}", sealed, token=token)
        assert await referee.rolls(zed, room) == [11]
        await referee.restart()


async def test_a_broken_session_is_mended_though_its_device_is_not_known_yet(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d11", "1d11")
    await referee.stop()
    with closing(sqlite3.connect(referee.folder / "keys.db")) as keys, keys:
        assert keys.execute("DELETE FROM olmsessions").rowcount
    await referee.start()
    sessions = zed.client.olm.session_store
    before = len(list(sessions))
    zed.client.invalidate_outbound_session(room)
    await zed.say(room, "!roll d12")
    await until(lambda: len(list(sessions)) > before)
    assert not any("could not read" in heard.body for heard in zed.messages(room))


async def test_the_zm_learns_that_a_reader_has_no_device_and_a_new_one_gets_the_secret(
    synapse, referee, zed, ann, den, matrix_player
):
    chat = await ann.create_room(referee.user, direct=True)
    await ann.hear(chat)
    await ann.log_off()
    synapse.revoke(ann.user)
    await zed.ask(den, "!infect Nadia", "A secret for Ann")
    phone = await matrix_player(ann.user)
    await phone.hear(chat, "secretly infected")


async def test_one_time_keys_are_topped_up_from_none(synapse, referee, zed):
    await referee.stop()
    assert sum(referee.claim_key(synapse, zed) for _ in range(51)) == 50
    await referee.start()
    assert referee.claim_key(synapse, zed)


async def test_a_secret_comes_by_an_invitation_that_gives_its_reason(make_referee, proxy, zed, ann):
    referee = await make_referee(homeserver=proxy.url)
    await referee.begin(await zed.create_room(ann, referee.user), zed, ann)
    den = await zed.create_room(referee.user, direct=True)
    await zed.ask(den, "!infect Nadia", "accept my invitation")
    (invited,) = await until(lambda: list(ann.client.invited_rooms.values()))
    assert "for your eyes only" in invited.name
    secret = await ann.hear(await ann.accept_invitation(), "secretly infected")
    assert (secret.msgtype, secret.pings) == ("m.text", [])
    # Only Synapse turns a member event into an invitation to another server.
    assert not any("m.room.member" in path for path in proxy.requests)


async def test_the_message_that_opens_a_direct_chat_is_answered(referee, zed):
    await referee.stop()
    chat = await zed.create_room(referee.user, direct=True, wait=False)
    await until(lambda: referee.user.id in zed.client.rooms[chat].users)
    await zed.meets(referee.user, referee.device)
    await zed.say(chat, "!roll d11")
    await referee.start()
    await zed.hear(chat, "1d11")
    assert await referee.rolls(zed, chat) == [11]


@pytest.mark.parametrize(
    ("rotation", "keys"), [({"rotation_period_msgs": 2}, 2), ({"rotation_period_ms": 1}, 4)]
)
async def test_the_room_key_changes_as_often_as_the_room_asks(referee, zed, rotation, keys):
    room = await zed.create_room(referee.user, encrypted=False)
    await zed.hear(room)
    await zed.client.room_put_state(room, "m.room.encryption", ENCRYPTION["content"] | rotation)
    await until(lambda: zed.client.rooms[room].encrypted)
    await zed.meets(referee.user, referee.device)
    assert len({(await zed.ask(room, f"!roll d{n}", f"1d{n}")).key for n in range(2, 6)}) == keys


async def test_a_withheld_key_is_explained_by_its_real_cause(referee, zed):
    room = await zed.create_room(referee.user)
    async with zed.keys_withheld(room):
        key = zed.client.olm.outbound_group_sessions[room].id
        why = {"code": "m.unverified", "room_id": room, "session_id": key}
        await zed.client.to_device(
            ToDeviceMessage("m.room_key.withheld", referee.user.id, "*", why)
        )
        told = await zed.ask(room, "!roll d11", "could not read")
    assert "only to verified sessions" in told.body


async def test_a_new_device_is_read_when_the_one_time_keys_ran_out_during_downtime(
    synapse, referee, zed, ann, matrix_player
):
    room = await zed.create_room(ann, referee.user)
    await zed.hear(room)
    for sides in 11, 12:
        await referee.stop()
        while referee.claim_key(synapse, zed):
            pass
        phone = await matrix_player(ann.user)
        await phone.meets(referee.user, referee.device)
        await phone.say(room, f"!roll d{sides}")
        await referee.start()
        await phone.hear(room, f"1d{sides}")


async def test_a_key_that_could_not_be_sent_follows_later(make_referee, proxy, zed, ann):
    referee = await make_referee(homeserver=proxy.url)
    proxy.rewrite["/keys/claim"] = lambda answer: answer["one_time_keys"].pop(ann.id, None)
    room = await zed.create_room(ann, referee.user)
    missed = await zed.ask(room, "!roll d11", "1d11")
    assert not (await ann.notice(room, lambda heard: heard.id == missed.id)).body
    proxy.rewrite.clear()
    assert "1d11" in await ann.reads_later(room, missed.id)
