"""The real bot's start, signals, logs and limits."""

import json
import resource
import signal
import subprocess

from tests.support.process import COMMAND, BotProcess, section


async def test_a_second_bot_on_the_same_data_is_refused_and_the_first_plays_on(
    bot, api, zed, group
):
    await bot.start()
    async with BotProcess(bot.folder, section("telegram", api.settings)) as second:
        await second.start(ready=False)
        assert await second.ended() == 1
        assert second.log == "Another shotgun-diaries is using data. Stop it first.\n"
    assert "1d6" in (await zed.ask(group, "/roll")).text
    assert await bot.stop(signal.SIGINT) == 0


async def test_even_verbose_logs_hold_no_token_and_nothing_that_a_player_typed(
    bot, api, zed, group
):
    await bot.start("--verbose")
    await zed.ask(group, "/new Marmalade")
    for fault in (500, "drop", 429):
        api.fail(fault, "send_message")
    api.fail("drop", "get_updates")
    await zed.ask(group, "/join fast Marmalade")
    assert await bot.stop() == 0
    assert "will keep trying" in bot.log
    assert [word for word in ("Marmalade", "TEST-token", "Traceback") if word in bot.log] == []


async def test_a_wrong_token_is_one_plain_message(bot, api):
    api.token = "123456:another"
    await bot.start(ready=False)
    assert await bot.ended() == 1
    [message] = bot.log.splitlines()
    assert "BotFather" in message


def test_the_limits_refuse_under_a_cap_on_memory_and_processor_time(admin):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    huge, nines = "x " * 2_000_000, "9" * 9000
    opening = ["/new", "/join fast Nadia", "/begin", *(f"/npc fast N{n}" for n in range(49))]
    beyond = {
        f"/narrate {huge}": "20,000",
        f"/fix name Nadia {'n' * 15_000}": "60",
        "/npc fast Onemore": "50",
        f"/fix supplies {nines}": "999",
        f"/fix clock +{nines}": "999",
        f"/roll {nines}d{nines}": "100",
        "/roll 100d1001": "1,000",
    }
    script = "".join(f"zed: {line}\n" for line in (*opening, *beyond))
    ran = subprocess.run(
        [COMMAND, "play", "--json"], input=script, preexec_fn=capped, capture_output=True, text=True
    )
    answers = [json.loads(line) for line in ran.stdout.splitlines()][len(opening) :]
    for answer, limit in zip(answers, beyond.values(), strict=True):
        assert answer["ok"] is False
        assert limit in answer["messages"][0]["text"]
