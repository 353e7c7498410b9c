import sys
from contextlib import closing
from pathlib import Path

import click

from sd_core.cli.options import config_option, data_folder, data_option
from sd_core.runtime.lock import sole_use_of
from sd_core.runtime.store import Store
from sd_core.runtime.store.forgetting import forget
from sd_core.runtime.upkeep.reading import no_such


@click.command("forget")
@click.argument("campaign", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first, even in a terminal.")
@config_option
@data_option
def command(campaign: str, yes: bool, config_path: Path | None, data_dir: Path | None) -> None:
    """Delete a campaign for good. Stop the bot first."""
    folder = data_folder(config_path, data_dir)
    with closing(Store(folder)) as store, sole_use_of(folder):
        if not store.campaigns.has(campaign):
            raise no_such(campaign)
        if sys.stdin.isatty() and not yes:
            click.confirm(f"Delete {campaign} and its story for good?", abort=True)
        forget(store.sql, campaign)
    click.echo(f"Forgot {campaign}. Earlier backups and exports still hold it.")
