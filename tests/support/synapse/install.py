"""Installs Synapse in an environment of its own, once for each set of pinned versions."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
TOOLS = Path(__file__).parents[3] / ".tools"
HAS_WHEELS = sys.platform == "linux" and platform.machine() in ("x86_64", "aarch64")


def synapse_python() -> Path:
    """The interpreter that can run Synapse."""
    pins = hashlib.sha256(REQUIREMENTS.read_bytes() + sys.version.encode()).hexdigest()[:12]
    home = TOOLS / f"synapse-{pins}"
    python, installed = home / "bin" / "python", home / ".installed"
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "synapse.lock"):
        if not (installed.exists() and python.exists()):
            for command in _commands(home, python):
                subprocess.run(command, check=True)
            installed.touch()
    return python


def _commands(home: Path, python: Path) -> list[list[str | Path]]:
    places = (os.environ.get("UV", "uv"), TOOLS / "bin" / "uv")
    install = ["install", "--quiet", "--requirement", REQUIREMENTS]
    if uv := next(filter(None, map(shutil.which, places)), None):
        return [
            [uv, "venv", "--quiet", "--clear", "--python", sys.executable, home],
            [uv, "pip", *install, "--compile-bytecode", "--python", python],
        ]
    return [[sys.executable, "-m", "venv", "--clear", home], [python, "-m", "pip", *install]]
