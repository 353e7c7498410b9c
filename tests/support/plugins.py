"""Installs a package as pip would leave it, and reads the files that the manual spells out."""

import re
from pathlib import Path

import pytest

from sd_core.runtime.app import plugins

ROOT = Path(__file__).parents[2]


def install(folder, group, name, module):
    info = folder / f"{module}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {module}\n")


def files_in(page):
    """The code blocks of a page that have a title. Those with the same one are joined."""
    files = {}
    source = (ROOT / "docs" / page).read_text("utf-8")
    for name, text in re.findall(r'(?ms)^```\w+ title="(.*?)"\n(.*?)^```', source):
        files[name] = f"{files[name]}\n\n{text}" if name in files else text
    return files


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """`plugin(name, source)` installs one for this test, and returns the folder that holds it."""
    site = tmp_path / "site"

    def add(name, source, group=plugins.VARIANTS):
        module = f"{name}_{tmp_path.name}"
        install(site, group, name, module)
        (site / f"{module}.py").write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(site)
        plugins.installed.cache_clear()
        return site

    yield add
    plugins.installed.cache_clear()
