import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from sd_core.cli.options import config_option, data_option
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.config_file import find_config
from sd_core.runtime.app.local import LocalReferee
from sd_core.runtime.app.plugins import load_terminal
from sd_core.runtime.system.lock import sole_use_of


@click.command("play")
@click.argument("script", required=False)
@click.option("--json", is_flag=True, help="Answer each line with one line of JSON.")
@click.option("--sample", is_flag=True, help="Start with a short sample game.")
@data_option
@config_option
def command(
    script: str | None, json: bool, sample: bool, data_dir: Path | None, config_path: Path | None
) -> None:
    """Play in the terminal, with no account or server.

    The game is kept only if --data names a folder for it.
    """
    config = load_config(find_config(config_path), logins=False)
    for fault in config.faults:
        print(fault, file=sys.stderr)
    platform, terminal = load_terminal()
    with ExitStack() as stack:
        if folder := data_dir:
            stack.enter_context(sole_use_of(folder))
        else:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="shotgun-diaries-")))
        game = stack.enter_context(closing(LocalReferee(config, folder, [platform])))
        terminal(game, script=script, json=json, sample=sample)
