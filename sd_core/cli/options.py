"""The options that several subcommands share."""

from dataclasses import replace
from pathlib import Path

import click

from sd_core.problem import Problem
from sd_core.runtime.app.config import Config, find_config, load_config, user_config_path

PATH = click.Path(path_type=Path)
config_option = click.option(
    "--config", "config_path", type=PATH, metavar="FILE", help="The configuration."
)
data_option = click.option("--data", "data_dir", type=PATH, metavar="DIR", help="The data folder.")


def required_config(given: Path | None, *, logins: bool = True) -> Config:
    if not (path := find_config(given)):
        raise Problem(
            f"There is no config.toml here, nor at {user_config_path()}. "
            "Write one with `shotgun-diaries init`, or name one with --config."
        )
    return load_config(path, logins=logins)


def data_folder(config_path: Path | None, data_dir: Path | None) -> Path:
    return data_dir or required_config(config_path, logins=False).data_dir


def rules_and_data(config_path: Path | None, data_dir: Path | None) -> Config:
    """For a command that reads campaigns by their rules, and logs in nowhere."""
    if not data_dir:
        return required_config(config_path, logins=False)
    return replace(load_config(find_config(config_path), logins=False), data_dir=data_dir)
