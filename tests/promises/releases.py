"""The records of past releases, and a release installed from its commit."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
TOOLS = ROOT / ".tools"


def records():
    """By name, such as `release-1`."""
    paths = sorted(HERE.glob("release-*.json"))
    return {path.stem: json.loads(path.read_text("utf-8")) for path in paths}


def find_commit(name):
    """Its full id, or None if git does not have it."""
    if not shutil.which("git"):
        return None
    line = ["git", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}"]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True).stdout.strip() or None


@dataclass(frozen=True)
class Installed:
    """The files of a commit, and the programs of an environment that has only that commit."""

    source: Path
    bin: Path


def install(commit):
    """Once for each commit, with the versions of the libraries that the commit pins."""
    home = TOOLS / f"release-{commit[:12]}-{sys.implementation.cache_tag}"
    release, done = Installed(home / "source", home / "env" / "bin"), home / ".installed"
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "release.lock"):
        if not (done.exists() and (release.bin / "python").exists()):
            shutil.rmtree(home, ignore_errors=True)
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extraction_filter = getattr(tarfile, "data_filter", None)
                files.extractall(release.source)
            _make_environment(release)
            done.touch()
    return release


def _make_environment(release):
    uv = os.environ.get("UV") or shutil.which("uv") or TOOLS / "bin" / "uv"
    env, pins = release.bin.parent, release.source / "requirements" / "dev.txt"
    options = ["--quiet", "--compile-bytecode", "--python", env, "--constraint", pins]
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, env], check=True)
    subprocess.run([uv, "pip", "install", *options, release.source], check=True)
