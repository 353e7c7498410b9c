from contextlib import closing
from pathlib import Path

import click

from sd_core.cli.options import PATH, config_option, data_option
from sd_core.cli.own_files import require_elsewhere
from sd_core.runtime.admin.exports import write_export
from sd_core.runtime.admin.transfer import take_out
from sd_core.runtime.app.config_file import data_folder
from sd_core.runtime.store import Store


@click.command("export")
@click.argument("campaign", metavar="ID")
@click.argument("file", type=PATH)
@config_option
@data_option
def command(campaign: str, file: Path, config_path: Path | None, data_dir: Path | None) -> None:
    """Write one campaign, secrets and all, as a TinyDB file."""
    folder = data_folder(config_path, data_dir)
    require_elsewhere(file, config_path, folder)
    with closing(Store(folder)) as store:
        write_export(take_out(store, campaign), file)
    click.echo(f"Exported {campaign} to {file}. It holds the ZM's secrets.")
