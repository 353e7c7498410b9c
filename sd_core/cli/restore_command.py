from pathlib import Path

import click

from sd_core.cli.options import PATH, config_option, data_option
from sd_core.runtime.admin.backups import restore
from sd_core.runtime.app.config_file import data_folder


@click.command("restore")
@click.argument("file", type=PATH)
@config_option
@data_option
def command(file: Path, config_path: Path | None, data_dir: Path | None) -> None:
    """Put all games back as a backup has them. Stop the bot first."""
    aside = restore(file, data_folder(config_path, data_dir))
    click.echo(f"Restored {file}.")
    if aside:
        click.echo(f"The games that it replaced are in {aside}. Delete that once all is well.")
