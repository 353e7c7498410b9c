"""Plays a short game in nheko, in a window as wide as a phone, and saves screenshots.

Ann types in nheko, and Zed is a script. docs/matrix.md says how to run it.
"""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sd_matrix.client.profile import DEFAULT_NAME
from tests.support.bot import running_bot
from tests.support.process import section
from tests.support.synapse import Player, Synapse

WIDTH, HEIGHT = 400, 860
SETTINGS = """\
[General]
run_without_secure_secrets_service=true

[auth]
access_token={token}
device_id={device}
home_server={user.homeserver}
user_id=@{user.id}

[user]
theme=light
font_size=11
window\\start_in_tray=false
"""


async def run(*command):
    process = await asyncio.create_subprocess_exec(*map(str, command), stdout=subprocess.PIPE)
    output, _ = await process.communicate()
    assert not process.returncode, f"{command[0]} failed"
    return output.decode()


class Window:
    """nheko's main window."""

    def __init__(self, pictures):
        self._pictures = pictures
        self._count = 0

    async def appear(self):
        found = await run("xdotool", "search", "--sync", "--onlyvisible", "--class", "nheko")
        self._id = found.split()[0]
        await run("xdotool", "windowmove", self._id, 0, 0, "windowsize", self._id, WIDTH, HEIGHT)
        await asyncio.sleep(5)

    async def open_room(self):
        # Cancel the offer to set up encryption, close its reminder, and open the only room.
        for x, y in (WIDTH - 67, HEIGHT - 40), (WIDTH - 15, 73), (WIDTH // 2, 80):
            await self.click(x, y)

    async def reopen_room(self):
        """nheko draws a pinned message's edits only when its room is opened."""
        await self.click(22, 30)
        await self.click(WIDTH // 2, 80)

    async def click(self, x, y):
        await run("xdotool", "windowfocus", self._id, "mousemove", x, y, "click", 1)
        await asyncio.sleep(2)

    async def say(self, text):
        await self.click(WIDTH // 2, HEIGHT - 20)
        await run("xdotool", "type", text)
        await run("xdotool", "key", "Return")

    async def picture(self, name):
        await asyncio.sleep(3)
        # Without a graphics card nheko leaves old text on the screen until it is resized.
        for height in HEIGHT - 1, HEIGHT:
            await run("xdotool", "windowsize", self._id, WIDTH, height)
            await asyncio.sleep(0.5)
        self._count += 1
        path = self._pictures / f"{self._count}-{name}.png"
        await run("import", "-window", "root", "-crop", f"{WIDTH}x{HEIGHT}+0+0", "+repage", path)


@asynccontextmanager
async def nheko(synapse, user, home):
    token = synapse.log_in(user)
    device = synapse.call("GET", "/_matrix/client/v3/account/whoami", token=token)["device_id"]
    (folder := home / ".config" / "nheko").mkdir(parents=True)
    (folder / "nheko.conf").write_text(SETTINGS.format(token=token, device=device, user=user))
    kept = {key: os.environ[key] for key in ("PATH", "DISPLAY", "XAUTHORITY") if key in os.environ}
    environment = kept | {"HOME": str(home), "LANG": "C.UTF-8", "QT_QUICK_BACKEND": "software"}
    process = await asyncio.create_subprocess_exec("nheko", env=environment)
    try:
        yield token
    finally:
        process.kill()
        await process.wait()


async def play(bot, account, window, zed, room):
    await zed.ask(room, "!new Dead Mall", "Dead Mall")
    await window.picture("new")
    await window.say("!join fast Nadia")
    await zed.hear(room, "Nadia joins")
    await zed.ask(room, "!begin", "Session 1")
    await window.picture("begin")
    bot.dice(2, 6, 3, 1, 1, 1, 2, 4, 5, 3, 2, 6)
    for line in "!risk climb the fence", "!risk outrun the horde", "!risk":
        await window.say(line)
        await zed.hear(room, "%")
    await window.picture("rolls")
    await window.say("1")
    await zed.hear(room, "Nadia makes it")
    bot.dice(6, 6, 6, 6)
    await window.say("!shelter Bus depot")
    await zed.hear(room, "Sanctuary found")
    await bot.wait("10m")
    await zed.hear(room, "Day 2")
    await window.picture("clock")
    den = await zed.create_room(account, direct=True)
    await zed.say(
        den, "!narrate", html="!narrate It is <span data-mx-spoiler>June</span> at the door."
    )
    await zed.hear(room, "at the door")
    await zed.say(room, "!status")
    await window.picture("spoiler")
    await bot.wait("1m")
    await zed.notice(room, lambda heard: "Day 2" in heard.body and "m.new_content" in heard.content)
    await window.reopen_room()
    await window.picture("board")


async def main(pictures, folder):
    synapse = Synapse(folder / "synapse")
    # Debian's nheko is older than authenticated media, and would show no avatar.
    synapse.overrides = {"enable_authenticated_media": False}
    with synapse:
        account, ann = synapse.register("Shotgun"), synapse.register("Ann")
        settings = account.settings | {"display_name": DEFAULT_NAME}
        async with (
            running_bot(folder / "bot", section("matrix", settings)) as bot,
            Player(synapse.register("Zed")) as zed,
            nheko(synapse, ann, folder / "home") as token,
        ):
            await (window := Window(pictures)).appear()
            room = await zed.create_room(account, ann, wait=False)
            synapse.call("POST", f"/_matrix/client/v3/join/{room}", {}, token=token)
            await zed.sees(room, account)
            await zed.set_power(room, account, 50)
            await window.open_room()
            await play(bot, account, window, zed, room)


if __name__ == "__main__":
    (pictures := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="shotgun-diaries-nheko-") as folder:
        asyncio.run(main(pictures, Path(folder)))
