"""A release, installed from its commit."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
PREVIOUS = {"commit": "22b2ba53e727e5a5f876e1570fef95be383930eb", "version": "2.0.0"}
"""The release that admins upgrade from."""


@dataclass(frozen=True)
class Release:
    """The files of a commit, and the programs of an environment that has only that commit."""

    commit: str
    version: str
    source: Path
    bin: Path


@pytest.fixture(scope="session")
def release():
    return installed(**PREVIOUS)


def installed(commit, version):
    if not shutil.which("git") or subprocess.call(["git", "cat-file", "-e", commit], cwd=ROOT):
        pytest.skip(f"git does not have the release's commit {commit}: fetch the full history")
    home = TOOLS / f"release-{commit[:12]}-{sys.implementation.cache_tag}"
    release = Release(commit, version, source=home / "source", bin=home / "env/bin")
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "release.lock"):
        if not ((home / ".installed").exists() and (release.bin / "python").exists()):
            shutil.rmtree(home, ignore_errors=True)
            install(release)
            (home / ".installed").touch()
    return release


def install(release):
    """With the versions of the libraries that its commit pins."""
    release.source.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", release.commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=release.source, check=True)
    uv = os.environ.get("UV") or shutil.which("uv") or TOOLS / "bin" / "uv"
    env, pins = release.bin.parent, release.source / "requirements" / "dev.txt"
    options = ["--quiet", "--compile-bytecode", "--python", env, "--constraint", pins]
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, env], check=True)
    subprocess.run([uv, "pip", "install", *options, release.source], check=True)
