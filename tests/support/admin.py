"""The command line, in this process: `admin.ok("campaigns")`, `admin.fails("forget", "x")`."""

import io
import logging
import os
import sys
from dataclasses import dataclass

import pytest

from sd_core.cli import check_command, main


@dataclass
class Ran:
    status: int
    out: str
    err: str


class Admin:
    """Works in the test's own folder, where no configuration but the test's can be found."""

    def __init__(self, monkeypatch, capsys):
        self._patch, self._capture = monkeypatch, capsys

    def run(self, *arguments, typing=""):
        self._capture.readouterr()
        self._patch.setattr(sys, "argv", ["shotgun-diaries", *map(str, arguments)])
        self._patch.setattr(sys, "stdin", io.StringIO(typing))
        with pytest.raises(SystemExit) as end:
            main()
        logging.disable(logging.NOTSET)
        return Ran(end.value.code, *self._capture.readouterr())

    def ok(self, *arguments, typing=""):
        ran = self.run(*arguments, typing=typing)
        assert ran.status == 0, ran
        return ran.out

    def fails(self, *arguments, typing=""):
        """Returns the one plain message."""
        ran = self.run(*arguments, typing=typing)
        assert ran.status != 0, ran
        assert len(ran.err.strip().splitlines()) == 1, ran
        assert "Please report it" not in ran.err
        return ran.err


@pytest.fixture
def admin(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.startswith("SHOTGUN_DIARIES_")]:
        monkeypatch.delenv(name)
    return Admin(monkeypatch, capsys)


@pytest.fixture
def quick_check(monkeypatch):
    """For a test of `check`'s other parts: it skips the rules and languages, most of its time."""
    monkeypatch.setattr(check_command, "_plugins", lambda _: ())
    monkeypatch.setattr(check_command.translating, "findings", lambda _: ())
