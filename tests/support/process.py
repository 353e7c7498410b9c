"""The `shotgun-diaries` command as a real process, as an admin or systemd would run it."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.bot import eventually

COMMAND = str(Path(sys.executable).with_name("shotgun-diaries"))


def section(name, keys):
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def environment(folder):
    """One in which the developer's own configuration and secrets cannot be found."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("SHOTGUN_DIARIES_")}
    return kept | {"XDG_CONFIG_HOME": str(folder)}


class BotProcess:
    """`async with` ends whatever process is left."""

    def __init__(self, folder, config):
        self.folder, self.data_dir = folder, folder / "data"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.toml").write_text(config, encoding="utf-8")
        self.process, self.log = None, ""

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self.process and self.process.returncode is None:
            await self.stop(signal.SIGKILL)

    async def start(self, *options, ready=True):
        self.process = await asyncio.create_subprocess_exec(
            *(COMMAND, "run", *options),
            cwd=self.folder,
            env=environment(self.folder),
            stderr=subprocess.PIPE,
        )
        self._since = len(self.log)
        self._reading = asyncio.create_task(self._read())
        if ready:
            await self.logs("ready")

    async def logs(self, words):
        """Waits until this run has logged them."""
        await eventually(lambda: words in self.log[self._since :] or self._reading.done(), 120)
        assert words in self.log[self._since :], self.log[self._since :]

    async def stop(self, how=signal.SIGTERM):
        assert self.process.returncode is None, f"It stopped by itself:\n{self.log[-3000:]}"
        self.process.send_signal(how)
        return await self.ended()

    async def ended(self):
        async with asyncio.timeout(60):
            await self._reading
            return await self.process.wait()

    async def _read(self):
        async for line in self.process.stderr:
            self.log += line.decode()
