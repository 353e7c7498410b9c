"""One game, played through each of the three adapters."""

import asyncio
import json
import subprocess

import pytest

from tests.support.process import COMMAND, environment
from tests.support.telegram import welcomed

pytestmark = pytest.mark.long

PEOPLE = ("Zed", "Ann", "Bob")
GAME = [
    ("Zed", "new booklet", ""),
    ("Ann", "join fast Nadia", ""),
    ("Bob", "join strong Rex", ""),
    ("Zed", "set diary_words 3", ""),
    ("Zed", "begin", "6 6 1 2 6 3 4 5"),
    ("Ann", "risk supplies 1 climb the fence", "1 2 6 3 4 5"),
    ("Zed", "fear Nadia: the fence", "5"),
    ("Bob", "diary We ran all night.\ntruth: Rex can pick locks", ""),
    ("Ann", "shelter the depot", "6 6 1 1 6 2 3 4"),
    ("Ann", "tick", ""),
    ("Zed", "tick", ""),
    ("Zed", "kill Rex", ""),
    ("Bob", "rise", ""),
]


async def in_the_terminal(folder):
    lines = (f"@dice {dice}\n" * bool(dice) + f"{who}: /{line}" for who, line, dice in GAME)
    script = "\n".join(lines).replace("\ntruth", "\\\ntruth")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    play = await asyncio.create_subprocess_exec(
        COMMAND, "play", "--json", cwd=folder, env=environment(folder), **pipes
    )
    output, _ = await play.communicate(script.encode())
    return json.loads(output.splitlines()[-1])["state"]


async def test_the_same_game_ends_in_the_same_state_everywhere(
    api, account, bot, matrix_player, tmp_path
):
    terminal = asyncio.create_task(in_the_terminal(tmp_path))

    users = {name: api.user(name) for name in PEOPLE}
    group = await welcomed(api.group("Bunker", owner=users["Zed"]))
    for who, line, dice in GAME:
        bot.dice(*map(int, dice.split()))
        await users[who].ask(group, f"/{line}")

    players = {name: await matrix_player(name) for name in PEOPLE}
    room = await players["Zed"].create_room(account, players["Ann"], players["Bob"])
    await players["Zed"].hear(room, "I referee")
    for who, line, dice in GAME:
        bot.dice(*map(int, dice.split()))
        await players[who].sees(room, account)
        await players[who].say(room, f"!{line}")
        await players["Zed"].hear(room, msgtype="m.notice")

    state = await terminal
    assert (state["day"], state["security"], state["truths"]) == (2, 3, ["Rex can pick locks"])
    assert (state["survivors"]["Nadia"]["fear"], state["survivors"]["Rex"]["status"]) == (
        2,
        "zombie",
    )
    assert bot.state(f"telegram:{group.id}") == state
    assert bot.state(f"matrix:{room}") == state
