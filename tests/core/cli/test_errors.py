"""No command shows a traceback, whatever stops it."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.process import COMMAND


def test_help_lists_every_command(admin):
    listed = admin.ok("--help").partition("Commands:")[2].split()
    assert {"play", "run", "init", "check", "story", "backup", "restore", "forget"} <= set(listed)


@pytest.mark.parametrize("command", ["run", "campaigns", "backup b", "export 1 x"])
def test_with_no_configuration_init_is_suggested(admin, command):
    assert "shotgun-diaries init" in admin.fails(*command.split())


def test_run_needs_a_platform(admin):
    Path("config.toml").touch()
    assert "No platform" in admin.fails("run")


def test_what_the_system_refuses_is_one_line(admin):
    Path("file").touch()
    assert "file: File exists" in admin.fails("init", "--config", "file/c.toml", typing="n\nn\n\n")


def test_damage_that_is_met_late_is_one_line(admin, played, campaign):
    played.close()
    with closing(sqlite3.connect("data/games.sqlite3")) as sql:
        size, page = sql.execute(
            "SELECT page_size, rootpage FROM pragma_page_size, sqlite_master"
            " WHERE name = 'campaigns'"
        ).fetchone()
    with Path("data/games.sqlite3").open("r+b") as file:
        file.seek(size * (page - 1))
        file.write(b"\xff" * size)
    for command in ("campaigns", f"export {campaign} x", f"story {campaign}", "backup b"):
        assert "restore" in admin.fails(*command.split())


def test_a_fault_of_our_own_is_one_line_that_quotes_nobody(admin, played, monkeypatch):
    def listing(self):
        raise KeyError("a player's words")

    monkeypatch.setattr("sd_core.runtime.store.campaigns.Campaigns.listing", listing)
    ran = admin.run("campaigns")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "KeyError at cli/test_errors.py" in ran.err
    assert "words" not in ran.err


def test_a_missing_package_is_named_before_any_game_needs_it(admin):
    without_pillow = "import sys; sys.modules['PIL'] = None; from sd_core.cli import main; main()"
    ran = subprocess.run([sys.executable, "-c", without_pillow, "check"], capture_output=True)
    assert re.fullmatch(rb".*PIL.*Install shotgun-diaries again\.\n", ran.stderr)


def test_a_reader_that_has_gone_is_no_error_to_report(played):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([COMMAND, "campaigns"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert ran.stderr == b""


def test_ctrl_c_at_a_question_is_one_word(admin):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([COMMAND, "init"], preexec_fn=as_in_a_terminal, **pipes) as init:
        init.stdout.read(4)
        init.send_signal(signal.SIGINT)
        _, said = init.communicate(b"n\nn\n\n", timeout=60)
    assert (init.returncode, said.strip()) == (1, b"Aborted!")
