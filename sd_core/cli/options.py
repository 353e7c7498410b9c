"""The options that several subcommands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
config_option = click.option(
    "--config", "config_path", type=PATH, metavar="FILE", help="The configuration."
)
data_option = click.option("--data", "data_dir", type=PATH, metavar="DIR", help="The data folder.")
