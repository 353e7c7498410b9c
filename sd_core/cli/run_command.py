import asyncio
import logging
import signal
from contextlib import suppress
from pathlib import Path

import click

from sd_core.cli.options import config_option
from sd_core.runtime.app.config import Config, load_config
from sd_core.runtime.app.config_file import require_config
from sd_core.runtime.app.host import Host
from sd_core.runtime.app.plugins import packages
from sd_core.runtime.system.logs import start_logging

log = logging.getLogger(__name__)


@click.command("run")
@config_option
@click.option("--verbose", is_flag=True, help="Also log each command's name and time.")
def command(config_path: Path | None, verbose: bool) -> None:
    """Run the bot on every platform that is configured. SIGHUP reloads the configuration."""
    config = load_config(require_config(config_path))
    start_logging(packages(), verbose=verbose)
    asyncio.run(_serve(config))
    log.info("Stopped.")


async def _serve(config: Config) -> None:
    host, loop = Host(config), asyncio.get_running_loop()
    running = asyncio.create_task(host.run())
    loop.add_signal_handler(signal.SIGINT, running.cancel)
    loop.add_signal_handler(signal.SIGTERM, running.cancel)
    loop.add_signal_handler(signal.SIGHUP, lambda: running.done() or host.reload())
    with suppress(asyncio.CancelledError):
        await running
