"""One Synapse for the whole test run, and players on it."""

import os
from contextlib import AsyncExitStack

import pytest

from tests.support.synapse import Player, Synapse, User
from tests.support.synapse.install import HAS_WHEELS


@pytest.fixture(scope="session")
def synapse(tmp_path_factory):
    if not HAS_WHEELS:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Synapse has wheels for Linux on x86-64 and ARM64 only")
    with Synapse(tmp_path_factory.mktemp("synapse")) as server:
        yield server


@pytest.fixture
async def matrix_player(synapse):
    """`await matrix_player("Ann")` is a new person; given a `User`, it is another device."""
    async with AsyncExitStack() as online:

        async def log_in(who: str | User) -> Player:
            user = synapse.register(who) if isinstance(who, str) else who
            return await online.enter_async_context(Player(user))

        yield log_in
