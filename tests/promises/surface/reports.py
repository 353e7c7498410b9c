"""What programs read: the JSON of a directed game, `simulate` and `status`, and the metrics."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import tomli_w

from tests.promises.surface.command_line import keys_in, play, run
from tests.promises.surface.configuration import LOGINS

_PROGRAM = Path(sys.executable).with_name("shotgun-diaries")
_METRIC = re.compile(r"(?m)^(?:# TYPE )?(shotgun_diaries_\w+)(\{.*\})? ")
_DIRECTED_GAME = """\
zed: /new
zed: /rules on director
ann: /join fast Nadia
zed: /begin
zed: /scenario high water
"""


def directed_games():
    with TemporaryDirectory() as name:
        folder = Path(name)
        answers = play(_DIRECTED_GAME, folder)
        options = ["--games", 2, "--party", 5, "--config", folder / "config.toml"]
        figures = json.loads(run("simulate", "--json", *options))
    simulated = _names(keys_in("simulate --json ", figures))
    return keys_in("directed play --json ", answers) | simulated


def monitoring():
    """Of a bot whose platform is down, so that it has a fault to list."""
    with _running_bot() as (config, port):
        status = _status_with_a_fault(config)
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/metrics") as page:
            lines = _METRIC.findall(page.read().decode())
    metrics = {
        f"metric {name}": {"labels": re.findall(r'(\w+)="', labels)}
        for name, labels in lines
        if not name.endswith("_created")
    }
    return _names(keys_in("status --json ", [status])) | metrics


def _names(keys):
    """The types of these values differ from run to run, such as 0 and 0.5."""
    return {re.sub(r"(_by_day|_by_type)\.\w+", r"\1.KEY", name): {} for name in keys}


@contextmanager
def _running_bot():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    sections = {"telegram": LOGINS["telegram"], "monitoring": {"listen": f"127.0.0.1:{port}"}}
    with TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(tomli_w.dumps({"data_dir": "data", **sections}), encoding="utf-8")
        line = [_PROGRAM, "run", "--config", config]
        with subprocess.Popen(line, stderr=subprocess.DEVNULL) as bot:
            try:
                yield config, port
            finally:
                bot.terminate()


def _status_with_a_fault(config):
    line = [_PROGRAM, "status", "--json", "--config", config]
    for _ in range(100):
        status = json.loads(subprocess.run(line, capture_output=True).stdout)
        if status["recent_faults"]:
            return status
        time.sleep(0.2)
    raise AssertionError(f"The bot never told of the outage: {status}")
