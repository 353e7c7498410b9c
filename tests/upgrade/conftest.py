import pytest

from tests.promises.releases import find_commit, install, records


@pytest.fixture(scope="session")
def release_1():
    commit = records()["release-1"]["commit"]
    if not find_commit(commit):
        pytest.skip(f"git does not have release 1, commit {commit}: fetch the full history")
    return install(commit)
