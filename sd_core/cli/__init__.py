"""The `shotgun-diaries` command. Each subcommand is a module, imported only when it is used."""

import sys
from importlib import import_module

import click

from sd_core.config.problem import Problem

_COMMANDS = (
    "play",
    "run",
    "simulate",
    "init",
    "check",
    "translate",
    "status",
    "campaigns",
    "story",
    "export",
    "import",
    "backup",
    "restore",
    "forget",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}_command").command
        return command


@click.group(cls=_Commands)
@click.version_option(package_name="shotgun-diaries")
def cli() -> None:
    """An unofficial referee for John Wick's The Shotgun Diaries."""


def main() -> None:
    try:
        cli()
    except ImportError as error:
        click.echo(f"{error}. Install shotgun-diaries again.", err=True)
        sys.exit(1)
    except Exception as error:
        # Like a command, it needs packages that may be missing.
        from sd_core.cli.explaining import explain  # noqa: PLC0415

        click.echo(explain(error), err=True)
        sys.exit(error.status if isinstance(error, Problem) else 1)
