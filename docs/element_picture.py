"""Takes docs/element.png: three games on a real Synapse, each seen in Element on a phone.

Give it the folder of an unpacked Element Web. Nothing listens or calls beyond 127.0.0.1.
"""

import asyncio
import base64
import json
import sys
from contextlib import AsyncExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from msgspec.structs import replace
from PIL import Image

from sd_matrix.adapter import MatrixAdapter
from tests.support.bot import running_bot
from tests.support.chromium import chromium_tab
from tests.support.synapse import Player, Synapse
from tests.support.synapse.server import free_port

WIDTH, HEIGHT, GAP, SCALE = 390, 844, 16, 2
ONLY_THE_ROOM = """
    .mx_SpacePanel, .mx_LeftPanel_outerWrapper, .mx_ResizeHandle, .mx_ToastContainer,
    .mx_RoomHeader button[aria-label*=call], .mx_RoomHeader button[aria-label=Threads],
    .mx_TopUnreadMessagesBar, .mx_MessagePanel_myReadMarker { display: none !important }
    .mx_RoomView_MessageList { padding: 0 !important }
    .mx_EventTile_line { margin-right: 8px !important }
"""


async def table(bot, referee, zed, ann, bob, *rules):
    powers = {"users": {zed.id: 100, referee.id: 50}}
    room = await zed.create_room(ann, bob, referee, encrypted=False, power_level_override=powers)
    await zed.ask(room, "!new", "new campaign")
    await ann.notice(room, lambda heard: heard.type == "m.room.pinned_events")
    for rule in rules:
        await zed.ask(room, f"!rules on {rule}", rule)
    await ann.ask(room, "!join fast Nadia", "Nadia joins")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    bot.dice(6, 2, 6, 3, 1, 6, 4, 4)
    await zed.ask(room, "!begin", "Session 1")
    return room


async def evening(bot, referee, zed, ann, bob):
    room = await table(bot, referee, zed, ann, bob)
    await zed.say(
        room, "The pharmacy's shutter is half down. Something drags itself along the van."
    )
    bot.dice(2, 3, 6, 1, 4)
    await ann.ask(room, "!risk slide under the shutter", "makes it")
    await ann.say(room, "I'm in! Rex, hold it up.")
    bot.dice(3, 1, 5, 2, 4)
    await bob.ask(room, "!risk hold the shutter", "fails")
    await zed.hear(room, "your move")
    return zed, room, "light"


async def directed(bot, referee, zed, ann, bob):
    room = await ann.create_room(bob, referee, encrypted=False)
    bot.loaded.seed(3)
    await ann.ask(room, "!new director", "begins")
    await ann.ask(room, "!join fast Nadia", "Nadia joins")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await ann.ask(room, "!begin", "Which story?")
    scene = await ann.ask(room, "1", "Over to")
    first, second = (ann, bob) if scene.says("Over to Ann") else (bob, ann)
    bot.dice(2, 4, 6, 1, 3)
    await first.ask(room, "1", "Over to")
    return second, room, "dark"


async def vote(bot, referee, zed, ann, bob):
    room = await table(bot, referee, zed, ann, bob, "forum")
    bot.dice(1, 2, 6, 6, 3)
    await ann.ask(room, "!risk run for the fence", "makes it")
    await ann.ask(room, "!shelter the bus depot", "proposes")
    await bob.hear(room, "your move")
    return bob, room, "light"


async def screenshot(profile, element, synapse, player, room, theme):
    token = synapse.log_in(player.user)
    device = synapse.call("GET", "/_matrix/client/v3/account/whoami", token=token)["device_id"]
    session = {
        "mx_hs_url": synapse.url,
        "mx_user_id": player.id,
        "mx_device_id": device,
        "mx_access_token": token,
    }
    async with chromium_tab(profile) as tab:

        async def until_drawn(selector):
            async with asyncio.timeout(120):
                while not await tab.evaluate(f"!!document.querySelector('{selector}')"):  # noqa: ASYNC110
                    await asyncio.sleep(0.2)

        phone = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": SCALE, "mobile": False}
        await tab.call("Page.enable")
        await tab.call("Emulation.setDeviceMetricsOverride", **phone)
        scheme = {"name": "prefers-color-scheme", "value": theme}
        await tab.call("Emulation.setEmulatedMedia", features=[scheme])
        log_in = f"Object.assign(localStorage, {json.dumps(session)})"
        await tab.call("Page.addScriptToEvaluateOnNewDocument", source=log_in)
        await tab.call("Page.navigate", url=element)
        await until_drawn(".mx_MatrixChat")
        await tab.evaluate(
            f"document.head.append(Object.assign(document.createElement('style'),"
            f" {{textContent: {json.dumps(ONLY_THE_ROOM)}}}));"
            f"matrixChat.showScreen('room/{room}')"
        )
        await until_drawn(".mx_EventTile_body")
        # For the avatars, the reactions and the pinned board.
        await asyncio.sleep(5)
        shot = await tab.call("Page.captureScreenshot")
    return Image.open(BytesIO(base64.b64decode(shot["data"])))


async def serve(stack, element, homeserver):
    async def config(request):
        server = {"m.homeserver": {"base_url": homeserver}}
        return web.json_response({"default_server_config": server, "integrations_rest_url": None})

    app, port = web.Application(), free_port()
    app.add_routes([web.get("/config.json", config), web.static("/", element)])
    await (runner := web.AppRunner(app)).setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, "127.0.0.1", port).start()
    return f"http://127.0.0.1:{port}/index.html"


async def screens(element):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        synapse = Synapse(folder / "synapse")
        # Element of 2024 cannot draw a room of version 12, or fetch pictures with a login.
        synapse.overrides = {"default_room_version": "11", "enable_authenticated_media": False}
        stack.enter_context(synapse)
        referee = synapse.register("Referee")
        synapse.admin("PUT", f"v2/users/{referee.id}", {"displayname": "Shotgun Diaries"})
        keys = (f"{key} = {json.dumps(value)}" for key, value in referee.settings.items())
        config = "\n".join(['data_dir = "data"', "[matrix]", *keys])
        bot = await stack.enter_async_context(running_bot(folder / "bot", config))
        players = [
            await stack.enter_async_context(Player(synapse.register(name)))
            for name in ("Zed", "Ann", "Bob")
        ]
        url = await serve(stack, element, synapse.url)
        return [
            await screenshot(
                folder / game.__name__, url, synapse, *await game(bot, referee, *players)
            )
            for game in (evening, directed, vote)
        ]


if __name__ == "__main__":
    # These games take seconds, and a board would keep up only once a minute.
    MatrixAdapter.limits = replace(MatrixAdapter.limits, board_every=0)
    shots = asyncio.run(screens(Path(sys.argv[1])))
    step = (WIDTH + GAP) * SCALE
    picture = Image.new("RGB", (step * len(shots) - GAP * SCALE, HEIGHT * SCALE), "#868c96")
    for number, shot in enumerate(shots):
        picture.paste(shot, (number * step, 0))
    picture.quantize(255, Image.Quantize.FASTOCTREE).save(
        Path(__file__).with_name("element.png"), optimize=True
    )
