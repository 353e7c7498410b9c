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
