"""One platform of a linked game is down, while the other plays on."""

import asyncio
import math
import re
from contextlib import contextmanager

import pytest

from tests.support.bot import eventually
from tests.support.process import BotProcess, section
from tests.support.synapse import Proxy


@contextmanager
def down(fault):
    yield
    fault.times = 0


@pytest.mark.long
async def test_either_platform_may_be_down_at_start_up_or_later_and_misses_nothing(
    tmp_path, api, zed, group, synapse, matrix_player
):
    user, ann = synapse.register("Bot"), await matrix_player("Ann")
    async with Proxy(synapse.url) as proxy:
        matrix = user.settings | {"homeserver": proxy.url}
        config = section("telegram", api.settings) + section("matrix", matrix)
        async with BotProcess(tmp_path, config) as bot:
            with down(proxy.fail("/", 502, times=math.inf)):
                await bot.start(ready=False)
                await group.next_message("I referee")
                await zed.ask(group, "/new")
                link = re.search(r"link \S+-\S+", (await zed.ask(group, "/link")).text)[0]
                assert "ready" not in bot.log
            await bot.logs("ready")
            room = await ann.create_room(user)
            await ann.hear(room)
            await ann.ask(room, f"!{link}", "linked")

            with down(proxy.fail("/", 502, times=math.inf)):
                await zed.ask(group, "/roll d11")
            await ann.hear(room, "1d11")

            with down(api.fail(502, times=math.inf)):
                await ann.ask(room, "!roll d12", "1d12")
                assert await bot.stop() == 0
                zed.say(group, "/roll d13")
                await bot.start(ready=False)
                await bot.logs("telegram cannot be reached")
                await ann.ask(room, "!roll d14", "1d14")
            await ann.hear(room, "1d13")
            await eventually(lambda: "1d13" in group.transcript)

    assert re.findall(r"1d(\d+)", group.transcript) == ["11", "12", "14", "13"]
    assert user.password not in bot.log


@pytest.mark.slow
@pytest.mark.parametrize("failing", ["telegram", "matrix"])
async def test_after_ten_minutes_down_a_platform_catches_up_and_the_log_has_stayed_quiet(
    failing, tmp_path, api, zed, group, synapse, matrix_player
):
    user, ann = synapse.register("Bot"), await matrix_player("Ann")
    async with Proxy(synapse.url) as proxy:
        matrix = user.settings | {"homeserver": proxy.url}
        config = section("telegram", api.settings) + section("matrix", matrix)
        async with BotProcess(tmp_path, config) as bot:
            await bot.start()
            await zed.ask(group, "/new")
            link = re.search(r"link \S+-\S+", (await zed.ask(group, "/link")).text)[0]
            room = await ann.create_room(user)
            await ann.hear(room)
            await ann.ask(room, f"!{link}", "linked")

            def transcripts():
                return group.transcript, "\n".join(each.body for each in ann.messages(room))

            logged, rolls = len(bot.log), range(100, 300)
            on_telegram = failing == "telegram"
            with down(
                api.fail(502, times=math.inf)
                if on_telegram
                else proxy.fail("/", 502, times=math.inf)
            ):
                for sides in rolls[::2]:
                    zed.say(group, f"/roll d{sides}")
                    await ann.say(room, f"!roll d{sides + 1}")
                    answer = f"1d{sides + on_telegram}"
                    await eventually(lambda answer=answer: answer in transcripts()[on_telegram])
                    await asyncio.sleep(6)

            def told():
                return [sorted(map(int, re.findall(r"1d(\d+)", each))) for each in transcripts()]

            await eventually(lambda: all(len(each) >= len(rolls) for each in told()), 120)
            assert told() == [list(rolls)] * 2
            assert len(bot.log[logged:].splitlines()) < 10, bot.log
            assert "flood" not in bot.log
