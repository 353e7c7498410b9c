import sys
from contextlib import closing
from pathlib import Path

import click

from sd_core.cli.options import config_option, data_option
from sd_core.runtime.app.config_file import data_folder
from sd_core.runtime.erasure.requests import forget_campaign
from sd_core.runtime.erasure.worker import ErasureWorker
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import no_such
from sd_core.runtime.system.lock import sole_use_of


@click.command("forget")
@click.argument("campaign", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first, even in a terminal.")
@config_option
@data_option
def command(campaign: str, yes: bool, config_path: Path | None, data_dir: Path | None) -> None:
    """Delete a campaign for good. Stop the bot first."""
    folder = data_folder(config_path, data_dir)
    Store(folder).close()
    with sole_use_of(folder), closing(Store(folder, migrate=True)) as store:
        if not store.campaigns.has(campaign):
            raise no_such(campaign)
        if sys.stdin.isatty() and not yes:
            click.confirm(f"Delete {campaign} and its story for good?", abort=True)
        with store.transaction():
            forget_campaign(store, campaign)
        ErasureWorker(store).finish()
    click.echo(f"Forgot {campaign}. Earlier backups and exports still hold it.")
