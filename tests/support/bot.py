"""The whole bot, in this process behind its real adapters, with loaded dice and a movable clock.

async with running_bot(tmp_path, '[telegram]\\ntoken = "..."') as bot:
    bot.dice(6, 1, 1, 1)
    await bot.wait("10m")
    await bot.restart()
    assert bot.state("telegram:-100")["clock"] == 2
"""

import asyncio
from contextlib import asynccontextmanager, suppress

from sd_core.engine.step.views import zm_view
from sd_core.ports import Backoff
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.host import Host
from sd_core.runtime.system.clock import SteadyClock
from sd_core.runtime.system.dice import LoadedDice
from sd_core.text.durations import read_duration


class Bot:
    def __init__(self, folder, config):
        folder.mkdir(parents=True, exist_ok=True)
        self.config_path = folder / "config.toml"
        self.config_path.write_text(config, encoding="utf-8")
        self.data_dir = folder / "data"
        self.loaded, self.clock = LoadedDice(), SteadyClock()
        self.host = self.task = None

    async def start(self, *, ready=True):
        """Waits until every platform listens, and raises whatever stops the bot before that."""
        self.host = Host(load_config(self.config_path), dice=self.loaded, clock=self.clock)
        self.task = asyncio.create_task(self.host.run())
        if not ready:
            return
        listening = asyncio.create_task(self.host.ready.wait())
        await asyncio.wait([self.task, listening], timeout=90, return_when="FIRST_COMPLETED")
        listening.cancel()
        if self.task.done():
            task, self.task = self.task, None
            task.result()
        assert self.host.ready.is_set(), "the bot never became ready"

    async def stop(self):
        """Raises whatever had stopped the bot already."""
        task, self.task = self.task, None
        if task:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def restart(self, down=None):
        await self.stop()
        self.clock.offset += read_duration(down) if down else 0
        await self.start()

    def dice(self, *faces):
        self.loaded.load(faces)

    async def wait(self, duration):
        """That much time passes at once, and each deadline in it fires at its own moment."""
        until = self.clock.now() + read_duration(duration)
        while (due := self.host.referee.next_due()) and due <= until:
            self.clock.offset += max(due - self.clock.now(), 0) + 1e-3
            self.host.referee.fire_next()
        self.clock.offset += max(until - self.clock.now(), 0)
        self.host.settle()
        await asyncio.sleep(0)

    @property
    def store(self):
        return self.host.referee.store

    def state(self, room):
        """The `state` of `play --json` for a room's id, such as `telegram:-100`; or None."""
        runner = self.host.referee.runner
        loaded = runner.load(self.store.rooms.campaign_at(room))
        return zm_view(runner.context(loaded), loaded.campaign) if loaded.id else None


@asynccontextmanager
async def running_bot(folder, config, *, ready=True):
    bot = Bot(folder, config)
    try:
        await bot.start(ready=ready)
        yield bot
    finally:
        await bot.stop()


async def eventually(condition, patience=30):
    """Waits until `condition()` is true, and returns it."""
    pauses = Backoff(0.001, 0.01)
    async with asyncio.timeout(patience):
        while not (value := condition()):
            await pauses.wait()
    return value
