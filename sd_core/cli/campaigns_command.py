import json
from pathlib import Path
from typing import Any

import click

from sd_core.cli.explaining import explain
from sd_core.cli.options import config_option, data_option
from sd_core.runtime.admin.inspection import state_of, stored_games
from sd_core.runtime.app.config import rules_and_data
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import FILE_NAME

_NONE = "No campaigns yet."


@click.command("campaigns")
@click.option("--json", "as_json", is_flag=True, help="With each one's state, secrets and all.")
@config_option
@data_option
def command(as_json: bool, config_path: Path | None, data_dir: Path | None) -> None:
    """List the campaigns, also while the bot runs."""
    config = rules_and_data(config_path, data_dir)
    mistyped = data_dir and not data_dir.is_dir()
    if not mistyped and not (config.data_dir / FILE_NAME).exists():
        click.echo("[]" if as_json else _NONE)
        return
    with stored_games(config.data_dir, config.games) as runner:
        runner.store.sql("BEGIN")
        listing = runner.store.campaigns.listing()
        if as_json:
            click.echo(json.dumps([_record(runner, *each[:2]) for each in listing]))
        else:
            click.echo("\n".join(_line(runner, *each) for each in listing) or _NONE)


def _record(runner: StepRunner, campaign: str, title: str) -> dict[str, Any]:
    try:
        state = state_of(runner, runner.load(campaign))
    except DamagedCampaign as error:
        click.echo(explain(error), err=True)
        state = None
    rooms = runner.store.rooms.addresses_of(campaign)
    return {"id": campaign, "title": title, "rooms": rooms, "state": state}


def _line(runner: StepRunner, campaign: str, title: str, phase: str) -> str:
    rooms = ", ".join(f"{room.name} ({room.id})" for room in runner.store.rooms.of(campaign))
    line = f"{campaign}  {phase:8} {title or '(no title)'}  in {rooms or 'no room'}"
    # Players choose titles and names, and must not steer the admin's terminal with them.
    return "".join(each if each.isprintable() else " " for each in line)
