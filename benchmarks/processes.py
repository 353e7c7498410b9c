"""The real bot and the echo bots as processes, and what Linux knows of them."""

import asyncio
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.figures import Row, verdict
from tests.support.process import BotProcess, section


@asynccontextmanager
async def real_bot(folder, top="", **sections):
    """`shotgun-diaries run`, on the games in `folder/data`."""
    config = top + "".join(map(section, sections, sections.values()))
    async with BotProcess(folder, config) as bot:
        await bot.start()
        yield bot.process


@asynccontextmanager
async def echo_bot(name, *arguments):
    script = Path(__file__).with_name("echo") / f"{name}_echo.py"
    process = await asyncio.create_subprocess_exec(
        sys.executable, script, *arguments, stdout=subprocess.PIPE
    )
    try:
        assert await process.stdout.readline(), "the echo bot did not start"
        yield process
    finally:
        process.kill()
        await process.wait()


def cpu_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    if nanoseconds := sum(int(thread.read_text().split()[0]) for thread in threads):
        return nanoseconds / 1e9
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / 100


def status(process, field):
    text = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"^{field}:\s*(\d+)", text, re.MULTILINE)[1])


def memory(platform, bot, echo):
    ours, bare = (status(process, "VmRSS") / 1024 for process in (bot, echo))
    figures = f"{ours:.1f} MiB", f"{bare:.1f} MiB, its echo bot", f"{ours / bare:.2f}×"
    return Row(f"Resident memory, {platform}", *figures, "1.5×", verdict(ours <= 1.5 * bare))
