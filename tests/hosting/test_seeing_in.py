"""The real process, as `status`, `/health`, `/metrics` and an operator see it."""

import asyncio
import json
import math
import os
import resource
import signal
import socket
import subprocess

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.bot import eventually
from tests.support.process import COMMAND, BotProcess, environment, section
from tests.support.synapse import Proxy
from tests.support.synapse.server import free_port

pytestmark = pytest.mark.long


class Watched(BotProcess):
    def __init__(self, folder, operator, platforms):
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        monitoring = section("monitoring", {"listen": f"127.0.0.1:{port}"})
        super().__init__(folder, f'operators = ["{operator}"]\n{platforms}{monitoring}')

    async def get(self, path):
        async with aiohttp.ClientSession() as web, web.get(self.url + path) as answer:
            return answer.status, await answer.text()

    async def metrics(self):
        families = text_string_to_metric_families((await self.get("/metrics"))[1])
        return {
            (each.name.removeprefix("shotgun_diaries_"), *each.labels.values()): each.value
            for family in families
            for each in family.samples
        }


async def run(bot, *words):
    ran = await asyncio.to_thread(
        subprocess.run,
        [COMMAND, *words],
        cwd=bot.folder,
        env=environment(bot.folder),
        capture_output=True,
        text=True,
    )
    assert not ran.stderr
    return ran.returncode, ran.stdout


async def status(bot, *flags):
    """On a machine that is busy with other tests, the bot may miss its moment."""
    for _ in range(5):
        code, out = await run(bot, "status", "--json", *flags)
        if "not answering" not in out:
            break
    report = json.loads(out)
    assert code == (0 if report["healthy"] else 1)
    return report


def alerts(chat):
    return [line for message in chat.sent for line in message.text.splitlines() if line]


async def test_healthy_then_one_platform_down_then_stopped(
    tmp_path, api, olga, zed, group, synapse
):
    user = synapse.register("Bot")
    async with Proxy(synapse.url) as proxy:
        matrix = section("matrix", user.settings | {"homeserver": proxy.url})
        platforms = section("telegram", api.settings) + matrix
        async with Watched(tmp_path, f"telegram:{olga.id}", platforms) as bot:
            outage = proxy.fail("/", 502, times=math.inf)
            await bot.start("--verbose", ready=False)
            await olga.dm.next_message("Matrix is down")
            report = await status(bot)
            connected = {name: each["connected"] for name, each in report["platforms"].items()}
            assert connected == {"matrix": False, "telegram": True}
            assert await bot.get("/health") == (503, "matrix is down: HTTP 502.\n")
            assert (await bot.metrics())["platform_connected", "matrix"] == 0

            outage.times = 0
            for line in ("/new Marmalade", "/join fast Marmalade", "/begin", "/fix Marmalade"):
                await zed.ask(group, line)
            await bot.logs("ready")
            await olga.dm.next_message("Matrix is back")
            report, metrics = await status(bot), await bot.metrics()
            assert (report["healthy"], report["games_in_session"]) == (True, 1)
            assert [(each["kind"], each["count"]) for each in report["recent_faults"]] == [
                ("outage", 1)
            ]
            assert await bot.get("/health") == (200, "ok\n")
            assert "cannot listen" not in (await run(bot, "check"))[1]
            assert metrics["commands_total", "accepted"] == 3
            assert metrics["commands_total", "refused"] == 1
            assert metrics["healthy",] == metrics["faults_total", "outage"] == 1
            shown = f"{report}{metrics}{alerts(olga.dm)}"
            private = ("Marmalade", "Bunker", "Zed", str(group.id), "TEST-token", user.password)
            assert [word for word in private if word in shown] == []
            assert "/begin took" in bot.log
            assert "has begun" in bot.log
            assert "Marmalade" not in bot.log

            assert await bot.stop() == 0
            assert (await status(bot))["running"] is False
            with pytest.raises(aiohttp.ClientConnectionError):
                await bot.get("/health")
    assert len(alerts(olga.dm)) == 2


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_disk_that_refuses_is_told_although_nothing_can_be_stored(
    tmp_path, api, olga, zed, group
):
    async with Watched(tmp_path, f"telegram:{olga.id}", section("telegram", api.settings)) as bot:
        await bot.start()
        await zed.ask(group, "/new")
        limits = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        zed.say(group, "/fix supplies +3")
        await olga.dm.next_message("The disk is full")
        assert "disk" in (await status(bot))["problems"][0]
        assert (await bot.get("/health"))[0] == 503

        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, limits)
        await olga.dm.next_message("takes writes again")
        assert (await status(bot))["healthy"]
        assert (await bot.get("/health"))[0] == 200
    assert len(alerts(olga.dm)) == 2


async def test_a_frozen_bot_is_not_answering_and_a_killed_one_says_so_when_it_is_back(
    tmp_path, api, olga
):
    folder = tmp_path / ("longer than the address of a socket may be " * 3)
    config = f'operators = ["telegram:{olga.id}"]\ndata_dir = "{folder}/data"\n'
    async with BotProcess(folder, config + section("telegram", api.settings)) as bot:
        await bot.start()
        assert (await status(bot))["healthy"]
        bot.process.send_signal(signal.SIGSTOP)
        assert await run(bot, "status") == (1, "The bot is not answering.\n")
        await bot.stop(signal.SIGKILL)
        assert await run(bot, "status") == (1, f"The bot is not running on {folder}/data.\n")
        await bot.start()
        await olga.dm.next_message("running again")

        (folder / "config.toml").write_text(config + "[not TOML")
        bot.process.send_signal(signal.SIGHUP)
        await olga.dm.next_message("not valid TOML")
        assert (await status(bot, "--data", "data"))["healthy"]


async def test_systemd_hears_of_the_start_and_the_watchdog_is_fed(tmp_path, api, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0shotgun-diaries-test-{os.getpid()}")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@shotgun-diaries-test-{os.getpid()}")
        monkeypatch.setenv("WATCHDOG_USEC", "200000")
        monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        async with BotProcess(tmp_path, section("telegram", api.settings)) as bot:
            await bot.start()
            async with asyncio.timeout(30):
                heard = [await asyncio.get_running_loop().sock_recv(systemd, 99) for _ in range(3)]
            await eventually(lambda: "listening on" in bot.log)
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    assert "monitoring.health" in bot.log
    assert "prometheus" not in bot.log
    assert "aiohttp" not in bot.log


def test_a_port_in_use_is_one_plain_message(admin, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        telegram = section("telegram", {"token": "1:A", "api_url": "http://127.0.0.1:1"})
        (tmp_path / "config.toml").write_text(telegram + section("monitoring", {"listen": listen}))
        ran = subprocess.run([COMMAND, "run"], capture_output=True, text=True, timeout=60)
        checked = admin.run("check")
    message = f"monitoring.listen: cannot listen on {listen}: Address already in use.\n"
    assert (ran.returncode, ran.stderr) == (1, message)
    assert f"FAULT {message}" in checked.out


def test_check_says_that_the_bot_is_stopped(admin, tmp_path):
    (tmp_path / "config.toml").write_text("")
    assert "not running" in admin.ok("check").splitlines()[-1]
    assert not (tmp_path / "data").exists()
