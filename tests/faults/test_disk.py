"""The real bot on a disk that takes nothing more."""

import errno
import os
import resource
import subprocess
from contextlib import contextmanager

import pytest

from sd_core.runtime.store.database import verify


@pytest.fixture
def small_disk(tmp_path):
    """Comes before `bot`, so that it is unmounted after the bot has gone."""
    folder = tmp_path / "data"
    folder.mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder]
    if os.geteuid() or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    yield folder
    subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(bot):
    filler = bot.data_dir / "filler"
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        filler.write_bytes(bytes(5 * 2**20))
    yield
    filler.unlink()


@contextmanager
def refusing_writes(bot):
    """As on a disk that has turned read-only, each write to an open file fails."""
    limits = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    yield
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, limits)


async def play_through(fault, bot, api, zed, group):
    await bot.start()
    await zed.ask(group, "/new")
    await api.confirmed()
    with fault(bot):
        zed.say(group, "/fix supplies +3")
        await group.next_message("can't save")
        await bot.logs("Cannot write to the data folder")
        assert api.updates.pending
        assert "Supplies: 3" not in group.transcript
    await group.next_message("Supplies: 3")
    assert "Supplies: 4" in (await zed.ask(group, "/fix supplies +1")).text
    assert await bot.stop() == 0
    verify(bot.data_dir / "games.sqlite3")


async def test_on_a_full_disk_a_command_waits_unconfirmed(small_disk, bot, api, zed, group):
    await play_through(filled, bot, api, zed, group)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_while_writes_fail_a_command_waits_unconfirmed(bot, api, zed, group):
    await play_through(refusing_writes, bot, api, zed, group)


async def test_a_read_only_data_folder_is_named_at_start_up(small_disk, bot):
    await bot.start()
    await bot.stop()
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)  # noqa: ASYNC221
    await bot.start(ready=False)
    assert await bot.ended() == 1
    assert bot.log.endswith("Cannot write to the data folder data: Read-only file system.\n")
