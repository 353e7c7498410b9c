"""Headless Chromium on a page from a file, driven through its DevTools socket on 127.0.0.1."""

import asyncio
import base64
import os
import shutil
from contextlib import asynccontextmanager
from itertools import count

import aiohttp

from tests.support.bot import eventually

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--remote-debugging-port=0",
    # Chromium refuses to start as root with its sandbox on.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count(1)
        self.events = []

    async def call(self, method, **params):
        number = next(self._numbers)
        await self._socket.send_json({"id": number, "method": method, "params": params})
        return (await self._until(lambda message: message.get("id") == number))["result"]

    async def open(self, path, *, width):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        await self.call("Emulation.setDeviceMetricsOverride", **metrics)
        for domain in ("Page", "Network", "Log"):
            await self.call(f"{domain}.enable")
        await self.call("Page.navigate", url=path.as_uri())
        await self.evaluate("new Promise(done => requestAnimationFrame(done))")
        while await self.evaluate("document.readyState") != "complete":  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def evaluate(self, script):
        options = {"expression": script, "returnByValue": True, "awaitPromise": True}
        return (await self.call("Runtime.evaluate", **options))["result"].get("value")

    async def screenshot(self):
        width, height = await self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        shot = await self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])

    async def printed(self, width, height):
        """A PDF on sheets of that size, in inches."""
        answer = await self.call("Page.printToPDF", paperWidth=width, paperHeight=height)
        return base64.b64decode(answer["data"])

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    async def _until(self, wanted):
        while not wanted(message := await self._socket.receive_json(timeout=120)):
            self.events.append(message)
        return message


@asynccontextmanager
async def chromium_tab(profile):
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to its path."
    browser = await asyncio.create_subprocess_exec(
        program, *_FLAGS, f"--user-data-dir={profile}", "about:blank",
        stderr=asyncio.subprocess.DEVNULL,
    )  # fmt: skip
    try:
        note = profile / "DevToolsActivePort"
        port, *_ = await eventually(lambda: note.exists() and note.read_text().split(), 120)
        async with aiohttp.ClientSession() as session:
            async with session.put(f"http://127.0.0.1:{port}/json/new") as response:
                address = (await response.json())["webSocketDebuggerUrl"]
            async with session.ws_connect(address, max_msg_size=0) as socket:
                yield Tab(socket)
    finally:
        browser.terminate()
        await browser.wait()
