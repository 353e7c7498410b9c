"""A game with a client that is not nio, and that trusts cross-signed devices only."""

import asyncio
import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.js_sdk
PLAYER = Path(__file__).with_name("js_sdk") / "player.js"


@pytest.fixture
async def js(synapse, tmp_path):
    """Makes a request of `player.js`, which is logged in as Jess."""
    log = tmp_path / "js-sdk.log"
    with log.open("w") as errors:
        pipe = asyncio.subprocess.PIPE
        node = await asyncio.create_subprocess_exec(
            "node", PLAYER, stdin=pipe, stdout=pipe, stderr=errors
        )

    async def call(request, **details):
        node.stdin.write(json.dumps({"request": request, **details}).encode() + b"\n")
        answer = await node.stdout.readline()
        assert answer, log.read_text()[-3000:]
        return json.loads(answer)

    await call("logIn", **synapse.register("Jess").settings)
    yield call
    node.stdin.close()
    await node.wait()


async def test_a_client_that_trusts_only_signed_devices_can_play(referee, js):
    async def ask(room, text, expecting):
        await js("say", room=room, text=text)
        reply = await js("hear", room=room, containing=expecting)
        assert reply["encrypted"]
        return reply

    room = await js("createRoom", guest=referee.user.id)
    offer = await ask(room, "!new", "new campaign")
    await js("react", room=room, target=offer["id"], key="1️⃣")
    await js("hear", room=room, containing="Jess joins")
    await ask(room, "!begin", "Session 1")
    await referee.restart()
    referee.dice(1, 1, 1, 1)
    await ask(room, "!risk climb the fence", "Jess fails")

    chat = await js("createRoom", guest=referee.user.id, direct=True)
    await ask(chat, "!infect Jess", "secretly infected")
