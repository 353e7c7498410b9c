from pathlib import Path

import click

from sd_core.cli.options import PATH, config_option, data_option
from sd_core.cli.own_files import require_elsewhere
from sd_core.config.problem import Problem
from sd_core.runtime.app.config import rules_and_data
from sd_core.runtime.app.config_file import data_folder
from sd_core.runtime.outbound.documents import make_file
from sd_core.runtime.store.outbox_items import QueuedFile


@click.command("story")
@click.argument("campaign_id", metavar="ID")
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "md"], case_sensitive=False),
    help="By default html, unless the output's name ends in .md.",
)
@click.option("--prose", is_flag=True, help="Leave out the dice and the bookkeeping.")
@click.option("--language", metavar="CODE", help="By default, that of the configuration.")
@click.option("--output", type=PATH, metavar="FILE", help="By default, standard output.")
@config_option
@data_option
def command(
    campaign_id: str,
    form: str | None,
    prose: bool,
    language: str | None,
    output: Path | None,
    config_path: Path | None,
    data_dir: Path | None,
) -> None:
    """Write a campaign's story, also while the bot runs."""
    if output:
        require_elsewhere(output, config_path, data_folder(config_path, data_dir))
    config = rules_and_data(config_path, data_dir)
    markdown = form == "md" if form else bool(output and output.suffix.lower() == ".md")
    options = ["md"] * markdown + ["prose"] * prose
    code = config.registry.languages.required(language, "--language") if language else ""
    order = QueuedFile(campaign=campaign_id, name="story", options=tuple(options), language=code)
    story = make_file(config.data_dir, config.registry, order)
    if not output:
        click.echo(story.content, nl=False)
        return
    try:
        output.write_bytes(story.content)
    except OSError as error:
        raise Problem(f"Cannot write {output}: {error.strerror}.") from None
