"""The bot and Zed are on one server, and Ann is on another."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.support.synapse import until
from tests.support.synapse.federation import federation

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with federation(tmp_path_factory.mktemp("federation")) as both:
        yield both


@pytest.fixture
def synapse(servers):
    return servers[0]


@pytest.fixture
def far(servers):
    return servers[1]


@pytest.fixture
async def ann(far, matrix_player):
    return await matrix_player(far.register("Ann"))


@asynccontextmanager
async def outage(server):
    server.stop()
    try:
        yield
    finally:
        await asyncio.to_thread(server.start)


async def test_an_invitation_from_another_server_is_declined_with_a_reason_until_it_is_listed(
    make_referee, ann
):
    referee = await make_referee()
    room = await ann.create_room(referee.user, wait=False)
    assert "invites_from" in (await referee.leaves(ann, room)).content["reason"]
    await referee.restart(invites_from=[ann.id])
    await ann.invite(room, referee.user)
    await ann.hear(room)
    await ann.ask(room, "!roll d11", "1d11")


async def test_an_encrypted_game_and_its_secret_cross_servers(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await ann.meets(referee.user, referee.device)
    await referee.begin(room, zed, ann)
    referee.dice(2, 6, 3, 1)
    assert (await ann.ask(room, "!risk climb the fence", "Nadia makes it")).encrypted

    await zed.ask(await zed.create_room(referee.user, direct=True), "!infect Nadia", "infected")
    assert (await ann.hear(await ann.accept_invitation(), "secretly infected")).encrypted
    assert not any("secretly" in heard.body for heard in ann.messages(room))


async def test_a_first_message_in_a_direct_chat_crosses_servers(make_referee, ann):
    referee = await make_referee(invites_from=["*"])
    await referee.stop()
    chat = await ann.create_room(referee.user, direct=True, encrypted=False, wait=False)
    await ann.say(chat, "!roll d11")
    await referee.start()
    await ann.hear(await ann.accept_invitation(), "1d11")


async def test_a_player_whose_server_was_down_for_the_first_key_reads_all(referee, zed, ann, far):
    room = await zed.create_room(ann)
    async with outage(far):
        await zed.invite(room, referee.user)
        missed = await zed.ask(room, "!roll d11", "1d11")
    await ann.notice(room, lambda heard: heard.id == missed.id)
    await zed.say(room, "!roll d12")
    await ann.hear(room, "1d12")
    assert "1d11" in await ann.reads_later(room, missed.id)


async def test_a_secret_outlasts_an_outage_and_leaves_no_empty_room(
    synapse, referee, zed, ann, far
):
    def rooms():
        return synapse.admin("GET", f"v1/users/{referee.user.id}/joined_rooms")["total"]

    room = await zed.create_room(ann, referee.user)
    await ann.meets(referee.user, referee.device)
    await referee.begin(room, zed, ann)
    den = await zed.create_room(referee.user, direct=True)
    async with outage(far):
        await zed.ask(den, "!infect Nadia", "secretly infected")
        await until(lambda: rooms() == 3)
        await zed.ask(room, "!roll d11", "1d11")
    await ann.hear(await ann.accept_invitation(), "secretly infected")
    assert rooms() == 3
