import pytest

from tests.support.plugins import plugin  # noqa: F401


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """With no configuration file, an admin's languages are in the working directory."""
    monkeypatch.chdir(tmp_path)
