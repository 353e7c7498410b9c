"""No container engine is used: the Dockerfile's steps are followed in an empty folder."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

ROOT = Path(__file__).parents[2]


def test_the_pins_cover_every_dependency_and_are_the_ones_that_the_tests_run_on():
    pins, tested = (
        dict(re.findall(r"(?m)^([\w-]+)==(\S+)", (ROOT / "requirements" / name).read_text()))
        for name in ("runtime.txt", "dev.txt")
    )
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.match(r"[\w-]+", each)[0] for each in wanted} <= pins.keys()
    assert pins.items() <= tested.items()


class Image:
    """The Dockerfile, with its paths moved under `root`. If tests run as root, USER is obeyed."""

    def __init__(self, root):
        self.root, self.steps = root, {}
        (tools := root / "tools").mkdir()
        # Root's own Python may be in a folder that USER cannot read.
        system = None if os.geteuid() else shutil.which("python3", path=os.defpath)
        (tools / "python").symlink_to(Path(system or sys.executable).resolve())
        (tools / "useradd").symlink_to(shutil.which("true"))
        self.variables = {"PATH": f"{tools}:{os.defpath}"}

    def build(self):
        text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
        text = re.sub(r"(?<=[ =])/(?=src|opt|data)", f"{self.root}/", text)
        if os.geteuid():
            text = text.replace("10001", str(os.geteuid()))
        for word, rest in re.findall(r"(?m)^([A-Z]+) (.*)", text):
            self.steps[word] = rest
            if word == "COPY":
                self._copy(*rest.split())
            elif word == "RUN":
                # pip keeps this machine's settings, such as its index.
                subprocess.run(rest, shell=True, check=True, env=os.environ | self.variables)
            elif word == "ENV":
                pairs = shlex.split(rest.replace("$PATH", self.variables["PATH"]))
                self.variables |= dict(pair.split("=", 1) for pair in pairs)

    def _copy(self, *paths):
        *sources, target = paths
        let_through = (ROOT / ".dockerignore").read_text().split()
        for source in sources:
            assert f"!{source}" in let_through
            if (ROOT / source).is_dir():
                shutil.copytree(ROOT / source, target, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                Path(target).mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / source, target)

    async def start(self, command, variables):
        user = int(self.steps["USER"])
        return await asyncio.create_subprocess_exec(
            *command,
            cwd=self.steps["WORKDIR"],
            env=self.variables | {"HOME": self.steps["WORKDIR"]} | variables,
            **({} if os.geteuid() else {"user": user, "group": user, "extra_groups": []}),
        )


@pytest.mark.install
async def test_its_steps_and_variables_alone_reach_a_first_roll(api, zed, group):
    attic = api.group("Attic", owner=zed)
    with TemporaryDirectory() as folder:
        (root := Path(folder)).chmod(0o755)
        image = Image(root)
        await asyncio.to_thread(image.build)
        (root / "token").write_text(api.token + "\n")
        variables = {
            "SHOTGUN_DIARIES_TELEGRAM_TOKEN_FILE": str(root / "token"),
            "SHOTGUN_DIARIES_TELEGRAM_API_URL": api.url,
            "SHOTGUN_DIARIES_TELEGRAM_ALLOWED_CHATS": f"{attic.id},{group.id}",
            "SHOTGUN_DIARIES_TELEGRAM_PACE": "0",
        }
        entry, command = (json.loads(image.steps[word]) for word in ("ENTRYPOINT", "CMD"))
        health_check = json.loads(image.steps["HEALTHCHECK"].partition("CMD")[2])

        async def exit_code(command):
            return await (await image.start(command, variables)).wait()

        assert await exit_code([*entry, "check"]) == 0
        bot = await image.start([*entry, *command], variables)
        try:
            await group.next_message("/new")
            await zed.ask(group, "/new")
            assert "1d6" in (await zed.ask(group, "/roll")).text
            assert await exit_code(health_check) == 0
            assert await exit_code([*entry, "backup", "backup.sqlite3"]) == 0
        finally:
            bot.terminate()
            assert await bot.wait() == 0
        assert await exit_code(health_check) == 1
        assert (root / "data" / "games.sqlite3").stat().st_uid != 0
        assert image.steps["VOLUME"] == str(root / "data")
