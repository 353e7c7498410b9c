"""An admin's usual mistakes, made against the local servers."""

# ruff: noqa: ASYNC230, ASYNC240

import asyncio
import os
import re
import sqlite3
import time
from contextlib import closing
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from sd_core.runtime.app import plugins
from tests.support.process import section


@pytest.fixture
def whole_check(admin):
    """Returns the lines that report a fault, having seen that the exit status agrees."""

    async def run(*operators, **sections):
        text = "".join(section(*each) for each in sections.items())
        Path("config.toml").write_text(f"operators = {list(operators)}\n{text}")
        ran = await asyncio.to_thread(admin.run, "check")
        faults = "\n".join(line for line in ran.out.splitlines() if "FAULT" in line)
        assert bool(ran.status) == bool(faults), ran
        for keys in sections.values():
            assert keys.get("token", keys.get("password")) not in ran.out + ran.err
        return faults

    return run


@pytest.fixture
def check(whole_check, quick_check):
    return whole_check


async def test_a_sound_set_up_passes_and_creates_nothing(whole_check, api, synapse):
    assert not await whole_check(telegram=api.settings, matrix=synapse.register("Bot").settings)
    assert not Path("data").exists()


def test_with_no_configuration_the_plugins_are_checked_and_init_is_suggested(admin):
    report = admin.ok("check")
    assert "shotgun-diaries init" in report
    assert "Rules on offer" in report


async def test_each_wrong_operator_is_named(check, api, synapse):
    olga, ann = api.user("Olga"), synapse.register("Ann")
    olga.dm.statuses[api.bot] = "member"
    wrong = [f"matrix:@nobody:{ann.id.partition(':')[2]}", "telegram:999"]
    platforms = {"telegram": api.settings, "matrix": synapse.register("Bot").settings}
    faults = await check(f"telegram:{olga.id}", f"matrix:{ann.id}", *wrong, **platforms)
    assert all(each in line for each, line in zip(wrong, faults.splitlines(), strict=True))
    assert wrong[0] in await check(wrong[0], telegram=api.settings)


async def test_an_outage_is_told_in_plain_words(check):
    matrix = {"homeserver": "http://127.0.0.1:1", "user": "@bot:localhost", "password": "hunter2"}
    assert "(it refuses the connection). It may be down." in await check(matrix=matrix)


async def test_a_rate_limit_that_is_wrongly_said_to_be_lifted_is_a_fault(check, synapse):
    settings = synapse.register("Bot", limited=True).settings
    assert "remove rate_limit_lifted" in await check(matrix=settings | {"rate_limit_lifted": True})


async def test_a_wrong_token_and_a_wrong_password_are_both_explained(check, api, synapse):
    faults = await check(
        telegram=api.settings | {"token": "123456:wrong"},
        matrix=synapse.register("Bot").settings | {"password": "hunter2"},
    )
    password, token = faults.splitlines()
    assert "password" in password
    assert "BotFather" in token


async def test_a_wrong_homeserver_address_is_explained(check, api, synapse):
    faults = await check(matrix=synapse.register("Bot").settings | {"homeserver": api.url})
    assert f"No Matrix homeserver answers at {api.url}" in faults


async def test_no_rights_in_a_group_is_explained(check, api):
    group = api.group("Bunker", owner=api.user("Zed"), bot="member")
    assert "Make it an admin" in await check(telegram=api.settings | {"allowed_chats": [group.id]})


async def test_no_rights_in_a_room_is_explained(check, synapse, matrix_player):
    user, zed = synapse.register("Bot"), await matrix_player("Zed")
    room = await zed.create_room(user, encrypted=False, wait=False)
    synapse.call("POST", f"/_matrix/client/v3/join/{room}", {}, token=synapse.log_in(user))
    await zed.set_power(room, user, -1)
    assert "may not post in The table" in await check(matrix=user.settings)


def test_a_misspelt_key_is_explained(admin):
    Path("config.toml").write_text('[telegram]\ntokn = "1:A"')
    assert 'unknown key "tokn". Did you mean "token"?' in admin.fails("check")


async def test_a_broken_plugin_is_a_fault(whole_check, monkeypatch):
    broken = EntryPoint("broken", "no_such_module", plugins.VARIANTS)
    monkeypatch.setitem(plugins.installed(plugins.VARIANTS), "broken", broken)
    assert '"broken" is skipped' in await whole_check()


async def test_games_in_play_pass(check, played):
    assert not await check()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE campaigns SET document = '{'", "cannot be read"),
        ("UPDATE history SET entry = '{' WHERE id = 2", "cannot be read"),
        ("UPDATE campaigns SET document = replace(document, 'infection\",', 'rot\",')", "rot"),
        ("PRAGMA user_version = 99", "upgrade"),
    ],
)
async def test_a_fault_in_the_data_is_explained(check, played, damage, cause):
    with closing(sqlite3.connect("data/games.sqlite3", isolation_level=None)) as sql:
        sql.execute(damage)
    assert cause in await check()


async def test_a_damaged_database_does_not_keep_the_logins_from_being_checked(check, played, api):
    played.close()
    with Path("data/games.sqlite3").open("r+b") as file:
        file.seek(4096 * 4)
        file.write(b"\xff" * 4096)
    data, login = (await check(telegram=api.settings | {"token": "1:wrong"})).splitlines()
    assert "restore" in data
    assert "token" in login


async def test_a_data_folder_that_is_a_file_is_explained(check):
    Path("data").touch()
    assert "not a folder" in await check()


def test_copies_left_in_the_data_folder_are_noted_once_they_are_30_days_old(
    admin, played, quick_check
):
    ages = {"games.format-1.sqlite3": 31, "games.format-2.sqlite3": 29, "replaced-2026-a": 30}
    for name, days in ages.items():
        copy = Path("data", name)
        copy.mkdir() if name.startswith("replaced") else copy.touch()
        os.utime(copy, (time.time() - days * 86_400,) * 2)
    notes = re.findall(r"ok +\S+/(\S+) is a copy of the games from (\d+) days", admin.ok("check"))
    assert notes == [("games.format-1.sqlite3", "31"), ("replaced-2026-a", "30")]
