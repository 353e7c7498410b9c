"""The options that several subcommands share."""

from dataclasses import replace
from pathlib import Path

import click

from sd_core.runtime.app.config import Config, load_config
from sd_core.runtime.app.config_file import find_config, require_config

PATH = click.Path(path_type=Path)
config_option = click.option(
    "--config", "config_path", type=PATH, metavar="FILE", help="The configuration."
)
data_option = click.option("--data", "data_dir", type=PATH, metavar="DIR", help="The data folder.")


def required_config(given: Path | None) -> Config:
    return load_config(require_config(given), logins=True)


def data_folder(config_path: Path | None, data_dir: Path | None) -> Path:
    return data_dir or load_config(require_config(config_path), logins=False).data_dir


def rules_and_data(config_path: Path | None, data_dir: Path | None) -> Config:
    """For a command that reads campaigns by their rules, and logs in nowhere."""
    if not data_dir:
        return load_config(require_config(config_path), logins=False)
    return replace(load_config(find_config(config_path), logins=False), data_dir=data_dir)
