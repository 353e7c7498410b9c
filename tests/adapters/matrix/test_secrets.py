"""Direct chats, and who can read what."""

import pytest

from sd_matrix.encryption import late_keys
from tests.support.synapse import until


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
    offers = [await zed.ask(den, "!panel", "!attack") for _ in range(6)]
    assert len({referee.number(offer, "!attack") for offer in offers}) > 1
    await zed.react(den, offers[-1].id, str(referee.number(offers[-1], "!attack")))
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


async def test_an_encrypted_command_that_is_posted_again_does_not_run_again(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    said = await zed.say(room, "!roll d11")
    path, token = f"/_matrix/client/v3/rooms/{room}", zed.client.access_token
    sealed = synapse.call("GET", f"{path}/event/{said}", token=token)["content"]
    synapse.call("PUT", f"{path}/send/m.room.encrypted/again", sealed, token=token)
    assert await referee.rolls(zed, room) == [11]


async def test_one_time_keys_are_topped_up_from_none(synapse, referee, zed):
    await referee.stop()
    assert sum(referee.claim_key(synapse, zed) for _ in range(51)) == 50
    await referee.start()
    assert referee.claim_key(synapse, zed)
