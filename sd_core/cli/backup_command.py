from pathlib import Path

import click

from sd_core.cli.options import PATH, config_option, data_option
from sd_core.cli.own_files import require_elsewhere
from sd_core.runtime.admin.backups import back_up
from sd_core.runtime.app.config_file import data_folder


@click.command("backup")
@click.argument("file", type=PATH)
@config_option
@data_option
def command(file: Path, config_path: Path | None, data_dir: Path | None) -> None:
    """Copy all games to one file, also while the bot runs."""
    folder = data_folder(config_path, data_dir)
    require_elsewhere(file, config_path, folder)
    back_up(folder, file)
    click.echo(f"Backed up to {file}.")
