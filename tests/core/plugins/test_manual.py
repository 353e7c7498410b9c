"""The pages for plugin and adapter authors: their code runs, and their tables are whole."""

import ast
import asyncio
import inspect
import re
import runpy
import socket
import subprocess
import sys
import tomllib

import pytest

from sd_core import api, ports, testing
from sd_core.api import hooks
from sd_core.runtime.app import plugins
from tests.support.bot import running_bot
from tests.support.plugins import ROOT, files_in, install
from tests.support.process import environment

EXAMPLE = ROOT / "examples" / "sd-medic"
surfaces = pytest.mark.parametrize(
    ("surface", "page"), [(api, "plugins.md"), (ports, "adapters.md")]
)


def tutorial():
    return {name: text for name, text in files_in("plugins.md").items() if name != "echo.py"}


def test_the_tutorial_builds_the_example():
    files = tutorial()
    assert len(files) == 4
    assert files == {name: (EXAMPLE / name).read_text("utf-8") for name in files}


@pytest.mark.long
def test_the_tutorials_plugin_is_found_and_passes_its_tests(tmp_path):
    files = tutorial()
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    for group, points in tomllib.loads(files["pyproject.toml"])["project"]["entry-points"].items():
        install(tmp_path, group, *points.popitem())
    env = environment(tmp_path) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    line = [sys.executable, "-m", "pytest", "-p", "shotgun_diaries"]
    run = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
    assert (run.returncode, "4 passed" in run.stdout) == (0, True), run.stdout + run.stderr


def test_the_manuals_timer_brings_an_attack_after_its_setting(plugin, make_table):
    plugin("echo", files_in("plugins.md")["echo.py"])
    table = make_table()
    table.begin("echo", ann="fast Nadia")
    table.say("zed", "/set echo_after 2m")
    table.say("ann", "/risk gun: fire", dice=[6] * 4)
    assert table.wait("119s").text == ""
    assert "Attack" in table.wait("1s").text


async def test_the_manuals_adapter_plays_a_game(plugin, tmp_path):
    files = files_in("adapters.md")
    [name] = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"][plugins.ADAPTERS]
    plugin(name, files["sd_wire.py"], plugins.ADAPTERS)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    async with running_bot(tmp_path, files["config.toml"].replace("7777", str(port))) as bot:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        bot.dice(*[6] * 8)
        writer.write(b"zed: /new\nann: /join fast Nadia\nzed: /begin\nann: /risk run\n")
        heard = await asyncio.wait_for(reader.readuntil(b"Nadia makes it"), 30)
        writer.close()
    assert b"Fast: /join fast" in heard


def rows(page):
    """Of the reference's tables: what is in backticks in the first cell, and in the second."""
    reference = (ROOT / "docs" / page).read_text("utf-8").partition("\n## Reference")[2]
    for cells in re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", reference):
        yield [re.findall(r"`(.*?)`", cell) for cell in cells]


@surfaces
def test_the_reference_lists_the_whole_surface_and_no_more(surface, page):
    listed = [name for names, _ in rows(page) for name in names if name.isidentifier()]
    assert sorted(listed) == sorted(surface.__all__)


def test_the_reference_lists_every_hook_with_its_arguments():
    specs = (each for each in vars(hooks).values() if hasattr(each, "shotgun_diaries_spec"))
    real = {f"{f.__name__}({', '.join(inspect.signature(f).parameters)})" for f in specs}
    assert {names[0] for names, _ in rows("plugins.md") if "(" in names[0]} == real


@surfaces
def test_every_promised_member_exists(surface, page):
    known = vars(testing) | vars(surface)
    promised = [name.split(".") for names, _ in rows(page) for name in names if "." in name]
    for (name, *others), words in rows(page):
        if not others and inspect.isclass(known.get(name)):
            promised += [(name, word) for word in words if re.fullmatch("[a-z_]+", word)]
    lacking = [
        (name, member)
        for name, member in promised
        if member not in (*dir(known[name]), *inspect.get_annotations(known[name]))
    ]
    assert (len(promised) > 20, lacking) == (True, [])


@surfaces
def test_every_public_class_and_function_has_a_docstring(surface, page):
    defined = (getattr(surface, name) for name in surface.__all__)
    trees = (
        ast.parse(inspect.getsource(each)).body[0]
        for each in defined
        if inspect.isfunction(each) or inspect.isclass(each)
    )
    assert [tree.name for tree in trees if not ast.get_docstring(tree)] == []


def test_the_reference_of_commands_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["reference"](), "Run `make docs`."
