"""From starting `play --json` to its first answer, beside a Python that only prints a line."""

import subprocess
import sys
from statistics import median
from time import perf_counter

from benchmarks.figures import Row, in_turn, spread, verdict
from tests.support.process import COMMAND, environment


async def measure(folder):
    def first_line(*command):
        start, pipes = perf_counter(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=folder, env=environment(folder), **pipes) as process:
            process.stdin.write(b"zed: /new\n")
            process.stdin.flush()
            assert process.stdout.readline()
            return perf_counter() - start

    ours, bare = in_turn(
        12,
        lambda: first_line(COMMAND, "play", "--json"),
        lambda: first_line(sys.executable, "-uc", "print(input())"),
    )
    figures = spread(ours), f"{spread(bare)}, bare Python"
    return [Row("`play --json`, first line", *figures, "", "500 ms", verdict(median(ours) < 0.5))]
