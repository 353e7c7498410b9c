"""Migrating 10,000 campaigns and 100,000 events of format 1, beside only copying the file.

A new process opens a store made of copies of the sample campaign. Memory is its peak.
"""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from benchmarks.figures import Row, show, timed, verdict

SAMPLE = Path(__file__).parents[1] / "tests" / "formats" / "format-1" / "data" / "games.sqlite3"
CAMPAIGNS, EVENTS = 10_000, 100_000
MIGRATE = """
import sys
from pathlib import Path
from sd_core.runtime.store import Store
Store(Path(sys.argv[1]), migrate=True).close()
print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""


def multiply(path):
    """Each copy of the sample's campaign has all of its undo steps, and ten offers."""
    each = f"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {CAMPAIGNS})"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            {each} INSERT INTO campaigns
                SELECT 'c' || i, title, phase, steps, due, due_set, document FROM n, campaigns;
            {each} INSERT INTO history SELECT NULL, 'c' || i, step, kind, rolled, void, entry
                FROM n, (SELECT * FROM history LIMIT {EVENTS // CAMPAIGNS});
            {each} INSERT INTO moments SELECT 'c' || i, number, kind, moment FROM n, moments;
            {each} INSERT INTO offers SELECT NULL, 'c' || i, topic, made, offer
                FROM n, (SELECT * FROM offers LIMIT 10);
        """)


async def measure(folder):
    path = shutil.copyfile(SAMPLE, folder / SAMPLE.name)
    multiply(path)
    size, output = path.stat().st_size / 2**20, []
    copying = timed(lambda: shutil.copyfile(path, folder / "copy"))
    command = [sys.executable, "-c", MIGRATE, folder]
    took = timed(lambda: output.append(subprocess.check_output(command, stderr=subprocess.DEVNULL)))
    memory = int(output[0]) / 1024
    return [
        Row(
            "Migrating 10,000 campaigns, 100,000 events",
            f"{show(took)}, {memory:.0f} MiB",
            f"{show(copying)}, copying its {size:.0f} MiB",
            f"{took / copying:.0f}×",
            "60 s, 200 MiB",
            verdict(took < 60 and memory < 200),
        )
    ]
