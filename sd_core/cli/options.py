"""The options that several subcommands share."""

from pathlib import Path

import click

from sd_core.problem import Problem
from sd_core.runtime.config import Config, find_config, load_config, user_config_path

PATH = click.Path(path_type=Path)
config_option = click.option(
    "--config", "config_path", type=PATH, metavar="FILE", help="The configuration."
)
data_option = click.option("--data", "data_dir", type=PATH, metavar="DIR", help="The data folder.")


def required_config(given: Path | None) -> Config:
    if not (path := find_config(given)):
        raise Problem(
            f"There is no config.toml here, nor at {user_config_path()}. "
            "Write one with `shotgun-diaries init`, or name one with --config."
        )
    return load_config(path)


def data_folder(config_path: Path | None, data_dir: Path | None) -> Path:
    if config_path and data_dir:
        raise Problem("Give --config or --data, not both.", status=2)
    return data_dir or required_config(config_path).data_dir
