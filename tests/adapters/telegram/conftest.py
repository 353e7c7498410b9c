import re
from contextlib import AsyncExitStack

import pytest

from sd_core.ports import Backoff
from tests.support.bot import running_bot
from tests.support.bot_api import BotApi
from tests.support.bot_api.desk import adapter_on
from tests.support.proxies import clear_variables
from tests.support.telegram import begin, telegram_section, welcomed


@pytest.fixture
async def api(monkeypatch, tmp_path):
    clear_variables(monkeypatch)
    # Nothing here uses TLS, and loading the certificates is much of a short test's time.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    pause = Backoff.next
    monkeypatch.setattr(Backoff, "next", lambda self: pause(self) / 10)
    async with BotApi() as api:
        yield api


@pytest.fixture
def zed(api):
    return api.user("Zed", "zed")


@pytest.fixture
def ann(api):
    return api.user("Ann", "ann")


@pytest.fixture
def bob(api):
    return api.user("Bob")


@pytest.fixture
async def start(api, tmp_path, monkeypatch):
    """Starts the whole bot, with these changes to its `[telegram]` section."""
    monkeypatch.setattr("sd_core.runtime.outbound.sender.QUIET", 0.1)
    monkeypatch.setattr("sd_core.runtime.outbound.sender.AFTER_ANSWERS", 0.03)
    async with AsyncExitStack() as stack:
        yield lambda **changes: stack.enter_async_context(
            running_bot(tmp_path, telegram_section(api, **changes))
        )


@pytest.fixture
async def bot(start):
    return await start()


@pytest.fixture
async def group(api, bot, zed):
    return await welcomed(api.group("Bunker", owner=zed))


@pytest.fixture
async def game(group, zed, ann, bob):
    """The group, in its first session: Zed is the ZM, Ann plays Nadia, and Bob plays Rex."""
    return await begin(group, zed, {ann: "fast Nadia", bob: "strong Rex"})


@pytest.fixture
async def linked(api, game, zed):
    """A second group of that game."""
    other = await welcomed(api.group("Mall", owner=zed))
    [line] = re.findall(r"/link [\w-]+", (await zed.ask(game, "/link")).text)[:1]
    await zed.ask(other, line)
    return other


@pytest.fixture
async def desk(api):
    """The adapter alone, for what it tells the core and what it makes of a parcel."""
    async with adapter_on(api) as desk:
        yield desk


@pytest.fixture
async def room(api, desk, zed):
    """A group of the adapter alone."""
    room = api.group("Bunker", owner=zed)
    await desk.received()
    return room
