"""What people wrote for release 1 works unchanged. It is all taken from that release's commit."""

import asyncio
import re
import socket
import subprocess
import sys
import tomllib

import pytest

from tests.promises.surface import wording
from tests.promises.surface.command_line import play
from tests.support.plugins import install
from tests.support.process import BotProcess, environment

pytestmark = pytest.mark.upgrade


def install_entry_point(folder, pyproject):
    [(group, points)] = tomllib.loads(pyproject)["project"]["entry-points"].items()
    install(folder, group, *points.popitem())


def test_the_example_plugin_passes_its_own_tests(release_1, tmp_path):
    example = release_1.source / "examples" / "sd-medic"
    install_entry_point(tmp_path, (example / "pyproject.toml").read_text("utf-8"))
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"],
        cwd=example,
        env=environment(tmp_path) | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, "4 passed" in run.stdout) == (0, True), run.stdout + run.stderr


async def test_the_manuals_adapter_plays_a_game(release_1, tmp_path, monkeypatch):
    page = (release_1.source / "docs" / "adapters.md").read_text("utf-8")
    files = dict(re.findall(r'(?ms)^```\w+ title="(.*?)"\n(.*?)^```', page))
    install_entry_point(tmp_path, files["pyproject.toml"])
    (tmp_path / "sd_wire.py").write_text(files["sd_wire.py"], encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    async with BotProcess(tmp_path / "bot", files["config.toml"].replace("7777", str(port))) as bot:
        await bot.start()
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"zed: /new\nann: /join fast Nadia\nzed: /begin\nann: /risk vault the fence\n")
        heard = await asyncio.wait_for(reader.readuntil(b"vault the fence"), 30)
        writer.close()
        assert await bot.stop() == 0
    assert b"Fast: /join fast" in heard
    assert b"Nadia joins" in heard
    assert "Traceback" not in bot.log


def test_a_wording_file_with_every_phrase_has_all_its_values_filled_in(release_1, tmp_path):
    """Release 1's own scenarios are played, to reach as many phrases as they can."""
    folders = [release_1.source / name for name in ("sd_core", "plugins", "adapters")]
    phrases = dict(wording.templates(wording.files(folders)))
    # A mark after each value shows that the file is in use, and leaves lists of words alone.
    marked = {key: template.replace("}", "}†") for key, template in phrases.items()}
    (tmp_path / "mine.toml").write_text(wording.as_toml(marked), encoding="utf-8")
    unfilled = re.compile("|".join(rf"\{{{name}[:}}]" for name in values_in(phrases)))
    scripts = sorted((release_1.source / "tests" / "scenarios").rglob("*.txt"))
    assert len(phrases) > 500
    assert len(scripts) > 20

    for number, script in enumerate(scripts):
        (folder := tmp_path / str(number)).mkdir()
        own = script.with_suffix(".toml")
        config = 'wording = "../mine.toml"\n' + (own.read_text("utf-8") if own.exists() else "")
        answers = play(script.read_text("utf-8"), folder, config)
        said = list(texts_in(answers))
        assert any("†" in text for text in said), script.name
        assert list(filter(unfilled.search, said)) == [], script.name


def values_in(phrases):
    return set(re.findall(r"\{(\w+)", " ".join(phrases.values())))


def texts_in(answers):
    for message in (message for answer in answers for message in answer["messages"]):
        yield message["text"]
        yield from (choice["label"] for choice in message["choices"])
