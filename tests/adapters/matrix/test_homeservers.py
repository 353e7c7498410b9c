"""What homeservers other than Synapse do, played by a proxy in front of it."""

import json

import pytest

from sd_matrix.encryption.room_keys import SHARED_HISTORY
from tests.support.synapse import until

pytestmark = pytest.mark.long


@pytest.fixture
async def referee(make_referee, proxy):
    proxy.imitate_tuwunel()
    return await make_referee(homeserver=proxy.url)


def without_encryption(answer):
    """Takes the event that turns encryption on out of a sync, or out of a room's state."""
    if isinstance(answer, list):
        answer[:] = [each for each in answer if "m.room.encryption" not in json.dumps(each)]
    elif isinstance(answer, dict):
        for part in answer.values():
            without_encryption(part)


def forget_inputs(referee):
    """The core remembers only so many, so the adapter must not lean on that."""
    with referee.database() as sql:
        assert sql.execute("DELETE FROM seen").rowcount


async def test_quiet_rooms_stay_encrypted_and_direct_after_a_restart(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    den = await zed.create_room(referee.user, direct=True)
    await zed.hear(den)
    await referee.catches_up(zed)
    await referee.restart()
    await referee.wait("10m")
    assert (await ann.hear(room, "Day 2 dawns")).encrypted
    assert (await zed.ask(den, "!infect Nadia", "secretly infected")).encrypted
    assert all(heard.encrypted for heard in ann.messages(room))
    assert not zed.client.invited_rooms


@pytest.mark.parametrize("lost", ["nothing", "the key store", "what release 2 did not store"])
async def test_a_room_stays_encrypted_when_the_server_no_longer_says_so(referee, proxy, zed, lost):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    await referee.stop()
    if lost == "the key store":
        (referee.folder / "keys.db").unlink()
    elif lost != "nothing":
        referee.as_release_2_left_it()
    proxy.rewrite = dict.fromkeys(("/sync", "/state"), without_encryption)
    await referee.start()
    await zed.meets(referee.user, referee.device)
    assert (await zed.ask(room, "!status", "Dead Mall")).encrypted


async def test_a_room_whose_state_cannot_be_read_waits_alone(referee, proxy, zed, ann):
    room, other = await zed.create_room(ann, referee.user), await zed.create_room(referee.user)
    await referee.begin(room, zed, ann)
    await referee.stop()
    proxy.rewrite["/sync"] = lambda batch: batch.get("rooms", {}).get("join", {}).pop(room, None)
    broken = proxy.fail(f"{room}/state", 500, times=1000)
    await referee.start()
    proxy.requests.clear()
    await referee.wait("10m")
    await zed.ask(other, "!roll d2", "1d2")
    await until(lambda: broken.times < 998)
    assert not any(f"{room}/send" in path for path in proxy.requests)
    broken.times = 0
    assert (await ann.hear(room, "Day 2 dawns")).encrypted


@pytest.mark.parametrize("release_2", [False, True])
async def test_a_gap_is_read_back_only_to_the_last_event_handled(referee, zed, release_2):
    room = await zed.create_room(referee.user, encrypted=False)
    await zed.ask(room, "!roll d2", "1d2")
    await referee.catches_up(zed)
    await referee.stop()
    forget_inputs(referee)
    if release_2:
        referee.as_release_2_left_it()
    backlog = list(range(3, 28))
    for sides in backlog:
        await zed.say(room, f"!roll d{sides}")
    await referee.start()
    assert await referee.rolls(zed, room) == [2, *backlog]


@pytest.mark.parametrize(
    ("last_event", "rolled"), [("kept", [2, *range(3, 28)]), ("lost", [2]), ("never stored", [2])]
)
async def test_after_a_rejected_sync_token_only_what_is_surely_new_runs(
    referee, proxy, zed, caplog, last_event, rolled
):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    await referee.catches_up(zed)
    await referee.stop()
    forget_inputs(referee)
    with referee.database() as sql:
        query = "SELECT value FROM adapter_state WHERE key LIKE 'since:%'"
        (proxy.old_token,) = sql.execute(query).fetchone()
        if last_event == "lost":
            sql.execute("UPDATE adapter_state SET value = '$gone' WHERE key LIKE 'handled:%'")
    if last_event == "never stored":
        referee.as_release_2_left_it()
    for sides in range(3, 28):
        await zed.say(room, f"!roll d{sides}")
    # For two minutes, Synapse would repeat its answer to the first start's very same request.
    proxy.ignored.add("full_state")
    await referee.start()
    assert await referee.rolls(zed, room) == rolled
    assert caplog.text.count("rejects the stored sync token") == 1


async def test_a_sync_token_that_is_rejected_in_play_loses_and_repeats_nothing(
    referee, proxy, zed, caplog
):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    rejection = proxy.fail("/sync", 400, times=2, errcode="M_INVALID_PARAM")
    await zed.say(room, "!roll d3")
    await until(lambda: rejection.times < 2)
    await zed.say(room, "!roll d4")
    assert await referee.rolls(zed, room) == [2, 3, 4]
    assert "Syncing afresh" in caplog.text


@pytest.mark.parametrize("server", ["refuses the room", "keeps quiet"])
async def test_the_zm_learns_that_a_player_who_blocks_invitations_must_open_the_chat(
    synapse, referee, proxy, zed, ann, server
):
    setting = f"/_matrix/client/v3/user/{ann.id}/account_data/m.invite_permission_config"
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    synapse.call("PUT", setting, {"default_action": "block"}, token=ann.client.access_token)
    proxy.drops_invitations = server == "keeps quiet"
    den = await zed.create_room(referee.user, direct=True)
    heard = ann.messages(room)
    told = await zed.ask(den, "!infect Nadia", "A secret for Ann")
    assert "until they open a private chat with me" in told.body
    await ann.hear(await ann.create_room(referee.user, direct=True), "secretly infected")
    assert ann.messages(room) == heard


async def test_a_room_key_may_be_passed_on_only_while_the_room_shares_its_history(referee, zed):
    keys, olm = {}, zed.client.olm
    take = olm._handle_olm_event

    def note(sender, sender_key, payload):
        keys[payload["content"].get("session_id")] = payload["content"].get(SHARED_HISTORY)
        return take(sender, sender_key, payload)

    olm._handle_olm_event = note
    room, used = await zed.create_room(referee.user), []
    await zed.hear(room)
    for sides, visibility in enumerate(("shared", "joined", "invited", "world_readable"), 2):
        state = {"history_visibility": visibility}
        await zed.client.room_put_state(room, "m.room.history_visibility", state)
        used.append((await zed.ask(room, f"!roll d{sides}", f"1d{sides}")).key)
    assert [keys[key] for key in used] == [True, False, False, True]
    assert len(set(used)) == 3
    private = await zed.hear(await zed.create_room(referee.user, direct=True))
    assert keys[private.key] is False


async def test_a_locked_account_waits_and_plays_on_once_unlocked(synapse, referee, zed, caplog):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!roll d2", "1d2")
    device = referee.device
    synapse.admin("PUT", f"v2/users/{referee.user.id}", {"locked": True})
    await zed.say(room, "!roll d3")
    await until(lambda: "account is locked" in caplog.text)
    await zed.say(room, "!roll d4")
    (fault,) = await referee.faults()
    assert "account is locked" in fault
    synapse.admin("PUT", f"v2/users/{referee.user.id}", {"locked": False})
    assert await referee.rolls(zed, room) == [2, 3, 4]
    assert caplog.text.count("account is locked") == 1
    assert referee.device == device
