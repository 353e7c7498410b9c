from pathlib import Path

import click

from sd_core.api import Phase
from sd_core.cli.options import PATH, config_option, data_option
from sd_core.runtime.admin.exports import read_export
from sd_core.runtime.admin.inspection import stored_games
from sd_core.runtime.admin.transfer import bring_in
from sd_core.runtime.app.config import rules_and_data
from sd_core.runtime.store import Store
from sd_core.runtime.store.codes import LIFETIME
from sd_core.runtime.store.database import FILE_NAME, format_of
from sd_core.runtime.store.migrations import FORMAT
from sd_core.runtime.system.lock import sole_use_of


@click.command("import")
@click.argument("file", type=PATH)
@config_option
@data_option
def command(file: Path, config_path: Path | None, data_dir: Path | None) -> None:
    """Add an exported campaign. Nothing is overwritten."""
    config = rules_and_data(config_path, data_dir)
    with read_export(file) as export:
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if 0 < format_of(config.data_dir / FILE_NAME) < FORMAT:
            with sole_use_of(config.data_dir):
                Store(config.data_dir, migrate=True).close()
        with stored_games(config.data_dir, config.games, create=True) as runner:
            code = bring_in(runner, export)
    campaign = export.campaign
    click.echo(f"Imported {campaign.id}.")
    unknown = config.registry.rulebook(campaign.rules).missing
    if missing := [name for name in unknown if name not in campaign.own_rules]:
        click.echo(
            f"These rules of it are not installed here, and do nothing: {', '.join(missing)}."
        )
    if campaign.phase is Phase.OVER:
        click.echo(f"It is over. `shotgun-diaries story {campaign.id}` writes its story.")
        return
    click.echo(
        f"To play it in a room, its ZM or an admin of that room sends this there within "
        f"{LIFETIME // 60} minutes:\n  /link {code}\n"
        f"For a new code, the ZM sends the bot `/game {campaign.id}` and then `/link` in private."
    )
