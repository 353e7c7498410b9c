"""`python -m benchmarks [NAME...]` prints a Markdown table. Each name is a module here."""

import asyncio
import logging
import os
import platform
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

MEASURES = (
    *("step", "commands", "on_telegram", "on_matrix", "growth", "by_post", "keeping", "start_up"),
    *("idle", "ticks", "isolation", "bridge", "quiet", "capacity", "backlog", "migration"),
    *("pictures", "posts", "own_rules"),
)


async def main(names):
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    print(f"{os.cpu_count()} cores, {system}; load {os.getloadavg()[0]:.1f} at the start.\n")
    print("| Measure | Figure | Baseline | Comparison | Target | Met |\n" + "|---" * 6 + "|")
    for name in names:
        with TemporaryDirectory(prefix="shotgun-diaries-bench-") as folder:
            for row in await import_module(f"benchmarks.{name}").measure(Path(folder)):
                print(row, flush=True)


if unknown := set(sys.argv[1:]) - set(MEASURES):
    sys.exit(f"There is no measure {min(unknown)}. They are: {', '.join(MEASURES)}.")
logging.getLogger("nio").setLevel(logging.CRITICAL)
asyncio.run(main(sys.argv[1:] or MEASURES))
