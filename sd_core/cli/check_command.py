import asyncio
import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from sd_core.api import Phase
from sd_core.cli.explaining import explain
from sd_core.cli.options import config_option
from sd_core.ports import Finding, Platform, Problem
from sd_core.runtime.admin.damage import damaged_rows, describe
from sd_core.runtime.admin.inspection import flaws, state_of, stored_games
from sd_core.runtime.app import clashes, environment, translating
from sd_core.runtime.app.config import Config, load_config
from sd_core.runtime.app.config_file import find_config, not_found
from sd_core.runtime.app.desk import adapter_folder
from sd_core.runtime.monitoring import status_socket
from sd_core.runtime.monitoring.web import try_port
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import FILE_NAME, format_of, verify
from sd_core.runtime.store.migrations import FORMAT
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system import logs

_OLD_AFTER_DAYS = 30


@click.command("check")
@config_option
def command(config_path: Path | None) -> None:
    """Check the configuration, plugins, data and logins. The bot may be running."""
    logging.disable()
    config = load_config(find_config(config_path))
    for secret in config.secrets:
        logs.conceal(secret)
    parts = [
        ("Configuration", _configuration(config)),
        ("Plugins", _plugins(config)),
        ("Languages", translating.findings(config.registry)),
        ("Data", _data(config)),
        *((p.title, _login(config, name, p, each)) for name, (p, each) in config.platforms.items()),
    ]
    faults = 0
    for title, findings in parts:
        click.echo(title)
        for finding in _catching_errors(findings):
            faults += not finding.ok
            click.echo(logs.redact(f"  {'ok   ' if finding.ok else 'FAULT'} {finding.text}"))
    if faults:
        raise Problem(f"{faults} to mend: see each FAULT above.")
    status = status_socket.ask(config.data_dir)
    if not status.running and not config.platforms:
        click.echo("All is well, but the bot is not running, and has no platform to run on.")
    elif not status.running:
        click.echo("All is well, but the bot is not running. `shotgun-diaries run` starts it.")
    elif not status.healthy:
        click.echo(f"Nothing to mend here, but the bot is not healthy. {' '.join(status.problems)}")
    else:
        click.echo("All is well. The bot is running.")


def _catching_errors(findings: Iterator[Finding]) -> Iterator[Finding]:
    """An error in one part becomes a finding, so that the other parts are still checked."""
    try:
        yield from findings
    except Exception as error:
        yield Finding(False, explain(error))


def _configuration(config: Config) -> Iterator[Finding]:
    if not config.path and not environment.is_used_for(""):
        yield Finding(True, f"{not_found()} The defaults are checked.")
        return
    yield Finding(True, f"{config.path or 'The environment'} is sound.")
    yield from (Finding(False, fault) for fault in config.operator_faults)
    if not config.platforms:
        yield Finding(True, "It names no platform, which is enough for `play` but not for `run`.")
    # A running bot holds the port itself.
    if (address := config.monitoring.address) and not status_socket.ask(config.data_dir).running:
        asyncio.run(try_port(*address))


def _plugins(config: Config) -> Iterator[Finding]:
    yield Finding(True, f"Rules on offer: {', '.join(config.registry.installed)}.")
    yield from (Finding(False, f"{fault} Mend, upgrade or remove it.") for fault in config.faults)
    for variant in config.registry.installed.values():
        yield from (Finding(False, fault) for fault in (variant.inspect or list)())


def _data(config: Config) -> Iterator[Finding]:
    folder = config.data_dir.absolute()
    path = folder / FILE_NAME
    nearest = next(each for each in (path, *path.parents) if each.exists())
    if nearest != path and not nearest.is_dir():
        yield Finding(False, f"{nearest} is not a folder. Change data_dir.")
    elif not os.access(nearest, os.W_OK) or (nearest == path and not os.access(folder, os.W_OK)):
        yield Finding(False, f"This user may not write to {nearest}. Run as the bot's user.")
    elif not (found := format_of(path)):
        yield Finding(True, f"No games yet. They will be kept in {folder}.")
    else:
        verify(path)
        if found < FORMAT:
            older = f"The games have format {found}. The next start migrates them to {FORMAT}"
            yield Finding(True, f"{older}, and keeps a copy.")
        with stored_games(config.data_dir, config.games) as runner:
            runner.store.sql("BEGIN")
            listing = runner.store.campaigns.listing()
            damage = list(damaged_rows(runner.store.sql))
            if not damage:
                yield Finding(True, f"{path} is intact. Campaigns: {len(listing)}.")
            yield from (Finding(False, line) for line in describe(damage))
            unreadable = {row.campaign for row in damage if row.table == "campaigns"}
            for campaign, *_ in listing:
                if campaign not in unreadable:
                    yield from _campaign(runner, campaign)
            for line in clashes.affected_campaigns(config.registry, config.skipped, runner.store):
                yield Finding(False, line)
    yield from _old_copies(folder)


def _old_copies(folder: Path) -> Iterator[Finding]:
    """They may hold the words of people who have since asked to be forgotten."""
    for copy in sorted([*folder.glob("games.format-*.sqlite3"), *folder.glob("replaced-*/")]):
        if (days := int(time.time() - copy.stat().st_mtime) // 86_400) >= _OLD_AFTER_DAYS:
            yield Finding(
                True,
                f"{copy} is a copy of the games from {days} days ago. "
                "It keeps what was erased since, so delete it once you no longer need it.",
            )


def _campaign(runner: StepRunner, campaign: str) -> Iterator[Finding]:
    try:
        loaded = runner.load(campaign)
        state_of(runner, loaded)
    except DamagedCampaign:
        yield Finding(False, explain(DamagedCampaign(campaign)))
        return
    for flaw in flaws(loaded.campaign):
        yield Finding(False, f"In campaign {campaign}, {flaw}. Restore a backup.")
    installed = runner.options.registry.installed
    if missing := [name for name in loaded.campaign.rules if name not in installed]:
        yield Finding(
            loaded.campaign.phase is Phase.OVER,
            f"Campaign {campaign} has rules that are not installed: {', '.join(missing)}. "
            "Bring them back, or have its ZM send `/rules off NAME`.",
        )


def _login(config: Config, name: str, platform: Platform, settings: Any) -> Iterator[Finding]:
    if not (check := platform.check):
        yield Finding(True, "Its adapter has no check.")
        return
    operators = sorted(each for each in config.games.operators if platform_of(each) == name)

    async def ask(folder: Path) -> Sequence[Finding]:
        return await check(settings, folder, operators=operators)

    with _adapter_folder(config.data_dir, name) as folder:
        findings = asyncio.run(ask(folder))
    yield from findings


@contextmanager
def _adapter_folder(data_dir: Path, name: str) -> Iterator[Path]:
    """Removes the empty folders that it had to create, because `data_dir` may be mistyped."""
    new = [each for each in (data_dir / name, data_dir, *data_dir.parents) if not each.exists()]
    try:
        yield adapter_folder(data_dir, name)
    finally:
        with suppress(OSError):
            for folder in new:
                folder.rmdir()
