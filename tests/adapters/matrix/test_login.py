"""Credentials and keys: getting them, keeping them, losing them, and `check`."""

import json
import logging
import shutil
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import sd_matrix
from sd_core.ports import Problem
from sd_matrix.settings import Settings
from tests.support.synapse import until

pytestmark = pytest.mark.long


async def check(referee, **changes):
    return " ".join(await referee.faults(**changes))


def is_signed(synapse, referee, viewer):
    user = referee.user.id
    query = {"device_keys": {user: []}}
    keys = synapse.call(
        "POST", "/_matrix/client/v3/keys/query", query, token=viewer.client.access_token
    )
    (signer,) = keys["self_signing_keys"][user]["keys"]
    return signer in keys["device_keys"][user][referee.device]["signatures"][user]


async def test_the_password_is_needed_once_and_the_signed_device_is_reused(synapse, referee, zed):
    device = referee.device
    await referee.restart(password="")
    assert synapse.devices(referee.user) == [device]
    assert is_signed(synapse, referee, zed)


async def test_credentials_and_talk_reach_no_log_and_only_the_owner_reads_the_files(
    make_referee, zed, caplog
):
    caplog.set_level(logging.DEBUG)
    referee = await make_referee()
    room = await zed.create_room(referee.user)
    await zed.send(room, {"msgtype": "m.image", "body": "a whisper, malformed"})
    await referee.rolls(zed, room)
    token = json.loads((referee.folder / "login.json").read_text())["token"]
    assert not any(secret in caplog.text for secret in (referee.user.password, token, "whisper"))
    modes = {path.name: path.stat().st_mode & 0o777 for path in referee.folder.iterdir()}
    assert modes == {"login.json": 0o600, "keys.db": 0o600, "cross-signing.json": 0o600}
    assert referee.folder.stat().st_mode & 0o777 == 0o700


async def test_a_wrong_password_is_one_plain_message(make_referee):
    with pytest.raises(Problem, match="Check user and password"):
        await make_referee(password="wrong")


async def test_quotes_around_a_refused_password_or_token_are_pointed_out(make_referee):
    referee = await make_referee(start=False)
    quoted = f'"{referee.user.password}"'
    (fault,) = await referee.faults(password=quoted)
    assert "password begins and ends with a quote" in fault
    assert referee.user.password not in fault
    assert "quote" in await check(referee, password="", access_token="'syt_token'")
    assert "quote" not in await check(referee, password="wrong")
    with pytest.raises(Problem, match="begins and ends with a quote"):
        await referee.start(password=quoted)


async def test_a_password_from_an_env_file_with_windows_line_ends_logs_in(
    synapse, make_referee, monkeypatch
):
    referee = await make_referee(start=False)
    monkeypatch.setenv("SHOTGUN_DIARIES_MATRIX_PASSWORD", f"{referee.user.password}\r")
    await referee.start(password=None)
    assert synapse.devices(referee.user) == [referee.device]


async def test_a_server_that_takes_no_passwords_as_under_mas_works_with_a_token(
    synapse, make_referee, proxy, zed
):
    referee = await make_referee(start=False)
    proxy.fail("/login", 404, times=100, errcode="M_UNRECOGNIZED")
    with pytest.raises(Problem, match="use an access_token"):
        await referee.start(homeserver=proxy.url)
    await referee.start(password="", access_token=synapse.log_in(referee.user))
    assert is_signed(synapse, referee, zed)


async def test_a_revoked_token_is_explained_and_a_new_one_loses_no_game(synapse, make_referee, zed):
    referee = await make_referee(start=False)
    await referee.start(password="", access_token=synapse.log_in(referee.user))
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    await referee.stop()
    synapse.revoke(referee.user)
    assert "revoked" in await check(referee)
    with pytest.raises(Problem, match=r"revoked.*new access_token"):
        await referee.start()

    await referee.start(access_token=synapse.log_in(referee.user))
    await zed.meets(referee.user, referee.device)
    await zed.ask(room, "!status", "Dead Mall")
    assert is_signed(synapse, referee, zed)


async def test_with_its_password_a_bot_that_is_signed_out_logs_in_again(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    old = referee.device
    synapse.revoke(referee.user)
    await zed.say(room, "Anyone there?")
    await until(lambda: referee.device != old)
    await zed.meets(referee.user, referee.device)
    await zed.ask(room, "!status", "Dead Mall")


async def test_a_login_that_stays_refused_in_play_is_logged_once_and_tried_again(
    synapse, make_referee, proxy, zed, caplog
):
    referee = await make_referee(homeserver=proxy.url)
    old, refusal = referee.device, proxy.fail("/login", 403, times=2, errcode="M_FORBIDDEN")
    synapse.revoke(referee.user)
    await zed.create_room(referee.user, wait=False)
    await until(lambda: referee.device != old)
    assert not refusal.times
    warnings = [each.message for each in caplog.records if each.levelno >= logging.WARNING]
    assert sum("Check user and password" in line for line in warnings) == 1
    assert len(warnings) == 2


async def test_a_lost_key_store_takes_a_new_device_and_loses_no_game(synapse, referee, zed):
    room = await zed.create_room(referee.user)
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    await referee.stop()
    (referee.folder / "keys.db").unlink()
    assert "key store was lost" in await check(referee, password="")
    with pytest.raises(Problem, match="key store was lost"):
        await referee.start(password="")

    await referee.start(password=referee.user.password)
    assert synapse.devices(referee.user) == [referee.device]
    assert is_signed(synapse, referee, zed)
    await zed.meets(referee.user, referee.device)
    await zed.ask(room, "!status", "Dead Mall")


async def test_a_damaged_key_store_is_named(referee):
    await referee.stop()
    (referee.folder / "keys.db").write_bytes(b"rubble" * 1000)
    with pytest.raises(Problem, match=r"keys\.db cannot be used"):
        await referee.start()


async def test_an_identity_that_the_account_has_is_never_replaced(synapse, referee, zed, caplog):
    await referee.stop()
    shutil.rmtree(referee.folder)
    await referee.start()
    assert not is_signed(synapse, referee, zed)
    assert "made elsewhere" in caplog.text
    assert "made elsewhere" in await check(referee)


async def test_check_explains_each_mistake_and_leaves_no_device(synapse, make_referee, zed):
    referee = await make_referee(start=False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "No Matrix homeserver" in await check(referee, homeserver=nowhere)
    assert "No Matrix homeserver" in await check(referee, homeserver=f"{synapse.url}/chat")
    assert "Check user and password" in await check(referee, password="wrong")
    assert "needs a password" in await check(referee, password="")
    assert "wrong or was revoked" in await check(referee, password="", access_token="wrong")
    assert zed.id in await check(referee, password="", access_token=zed.client.access_token)
    assert await check(referee) == ""
    assert synapse.devices(referee.user) == []


async def test_check_names_a_room_where_the_bot_is_muted_and_leaves_it_running(referee, zed):
    room = await zed.create_room(referee.user)
    await zed.hear(room)
    await zed.set_power(room, referee.user, -1)
    assert "may not post in The table" in await check(referee)
    await zed.set_power(room, referee.user, 0)
    assert await check(referee) == ""
    await zed.ask(room, "!roll", "rolls")


@pytest.mark.parametrize("limited", [True, False])
async def test_check_says_when_the_rate_limit_is_still_in_force(make_referee, limited):
    referee = await make_referee(limited=limited, start=False)
    settings = Settings(**referee.settings | {"rate_limit_lifted": True})
    findings = await sd_matrix.platform().check(settings, referee.folder, [])
    assert any("still in force" in finding.text for finding in findings) == limited


async def test_an_account_with_no_face_gets_the_default_and_the_keys_change_it(
    synapse, make_referee
):
    def profile():
        return synapse.call("GET", f"/_matrix/client/v3/profile/{referee.user.id}")

    referee = await make_referee(start=False)
    localpart = referee.user.id[1:].partition(":")[0]
    synapse.admin("PUT", f"v2/users/{referee.user.id}", {"displayname": localpart})
    await referee.start(avatar=None)
    default = await until(lambda: profile().get("avatar_url"))
    assert profile()["displayname"] == "Shotgun Diaries"

    assert "no picture" in await check(referee, avatar="own.png")
    shutil.copy(Path(__file__).parents[3] / "docs/story.png", referee.folder.parent / "own.png")
    await referee.restart(display_name="Undead", avatar="own.png")
    await until(lambda: profile()["avatar_url"] != default)
    assert profile()["displayname"] == "Undead"


async def test_the_devices_that_release_2_stored_leave_the_key_store(referee):
    await referee.stop()
    with closing(sqlite3.connect(referee.folder / "keys.db")) as keys, keys:
        columns = "device_id, user_id, display_name, deleted, account_id"
        keys.execute(f"INSERT INTO devicekeys ({columns}) VALUES ('X', '@quillon:x', '', 0, 1)")
    await referee.start()
    assert b"quillon" not in (referee.folder / "keys.db").read_bytes()
