"""The previous release is installed by its own manual, upgraded by today's, and brought back.

The manuals' shell blocks run as written, with their paths moved under a temporary folder.
"""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import environment
from tests.upgrade.conftest import release  # noqa: F401

pytestmark = pytest.mark.upgrade

ROOT = Path(__file__).parents[2]
STAND_INS = r"""
python3() { PYTHON "$@"; }
useradd() { mkdir /var/lib/shotgun-diaries; }
runuser() { shift 3; "$@"; }
systemctl() {
    local pid=/var/lib/pid unit=/etc/systemd/system/shotgun-diaries.service
    case $* in
    "enable --now shotgun-diaries-backup.timer")
        test -f /etc/systemd/system/${!#} ;;
    start* | enable*)
        cd /var/lib/shotgun-diaries
        $ROOT$(sed -n 's/^ExecStart=//p' $unit) &>>/var/lib/log &
        echo $! >$pid ;;
    stop*)
        [ -f $pid ] || return 0
        kill $(cat $pid) && rm $pid
        flock /var/lib/shotgun-diaries/data/lock true ;;
    esac
}
""".replace("PYTHON", sys.executable)


def blocks(page):
    return re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text("utf-8"))


def modules(package):
    return {path.relative_to(package): path.read_bytes() for path in package.rglob("*.py")}


async def test_by_the_manual_a_game_goes_up_and_comes_back(
    release,  # noqa: F811
    tmp_path,
    api,
    zed,
    group,
    synapse,
    matrix_player,
):
    for folder in ("opt", "etc/systemd/system", "var/lib"):
        (tmp_path / folder).mkdir(parents=True)
    account, bob = synapse.register("Bot"), await matrix_player("Bob")
    variables = environment(tmp_path) | {"ROOT": str(tmp_path)}
    config = tmp_path / "var/lib/shotgun-diaries/config.toml"
    installed_unit = tmp_path / "etc/systemd/system/shotgun-diaries.service"

    def moved(text):
        return re.sub(r"/(?=opt/shotgun-diaries|etc/systemd/|var/lib/)", f"{tmp_path}/", text)

    async def shell(script, checkout=ROOT, typing="", status=0):
        ran = await asyncio.to_thread(
            subprocess.run,
            ["bash", "-c", moved(STAND_INS + script)],
            cwd=checkout,
            env=variables,
            input=typing,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == status, ran.stdout[-2000:] + ran.stderr
        return ran.stdout

    def is_installed(source):
        """By the files, since a checkout may still have the number of the last release."""
        [site] = tmp_path.glob("opt/shotgun-diaries/lib/*/site-packages")
        unit = (source / "examples" / installed_unit.name).read_text()
        same_code = modules(site / "sd_core") == modules(source / "sd_core")
        return same_code and installed_unit.read_text() == unit

    *install, enable = blocks(release.source / "docs/hosting.md")[1].splitlines()
    upgrade, go_back, *_ = blocks(ROOT / "docs/upgrading.md")
    bot = "".join(upgrade.splitlines(keepends=True)[:2])
    answers = ["y", synapse.url, account.id, account.password, "", "y", "y", api.token, "", ""]
    await shell(" &&\n".join(install), release.source, "\n".join(answers) + "\n")
    # `init` does not ask for a Bot API server of one's own.
    local = f'[telegram]\napi_url = "{api.url}"\npace = 0'
    config.write_text(config.read_text().replace("[telegram]", local))
    assert api.url in config.read_text()
    try:
        await shell(enable)
        room = await bob.create_room(account)
        await bob.hear(room)
        await zed.ask(group, "/new")
        link = re.search(r"link \S+", (await zed.ask(group, "/link")).text)[0]
        await bob.ask(room, f"!{link}", "is linked")
        await bob.ask(room, "!join strong Rex", "Rex joins")
        await zed.ask(group, "/fix supplies 10")
        devices = synapse.devices(account)

        api.webhook = "http://127.0.0.1:1/hook"
        assert "webhook" in await shell(upgrade, status=1)
        assert not (tmp_path / "var/lib/pid").exists()
        api.webhook = ""
        assert "not running" in await shell(upgrade)
        assert "11" in (await zed.ask(group, "/fix supplies +1")).text
        await bob.ask(room, "!status", "Supplies 11")
        assert "Healthy." in await shell(bot + "bot status")
        assert is_installed(ROOT)
        as_it_was = config.read_text()
        config.write_text(f"a_key_of_the_new_release = true\n{as_it_was}")

        await shell(bot + go_back)
        assert is_installed(release.source)
        assert config.read_text() == as_it_was
        await group.next_message("gone back")
        assert [path.name for path in (tmp_path / "opt").iterdir()] == ["shotgun-diaries"]
        assert not list((tmp_path / "opt/shotgun-diaries").glob("*.service"))
        await shell(bot + go_back, status=2)
        # A restore ignores what was sent up to the same second.
        await asyncio.sleep(2)
        assert "15" in (await zed.ask(group, "/fix supplies +5")).text
        await bob.ask(room, "!status", "Supplies 15")
        assert synapse.devices(account) == devices
    finally:
        await shell("systemctl stop")
    assert "Traceback" not in (tmp_path / "var/lib/log").read_text()
