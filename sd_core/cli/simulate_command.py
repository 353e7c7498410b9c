import sys
from collections import defaultdict
from pathlib import Path

import click
import msgspec

from sd_core.cli.options import config_option
from sd_core.engine.installed.rulebook import rule_name
from sd_core.runtime.app.config import Config, load_config
from sd_core.runtime.app.config_file import find_config
from sd_core.simulation.figures import summarise
from sd_core.simulation.games import LARGEST_PARTY, directing_rule
from sd_core.simulation.players import PLAYERS
from sd_core.simulation.records import Plan, Record
from sd_core.simulation.report import report
from sd_core.simulation.running import run


@click.command("simulate")
@click.option("--rules", default="", metavar="A,B", help="The rules to try.")
@click.option("--against", default="", metavar="A,B", help="The rules to compare them with.")
@click.option("--party", type=click.IntRange(1, LARGEST_PARTY), default=4, show_default=True)
@click.option("--games", type=click.IntRange(1, 1_000_000), default=1000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option(
    "--player",
    "players",
    type=click.Choice(list(PLAYERS)),
    multiple=True,
    default=("careful", "careless"),
    help="Who plays. By default, the careful and the careless player.",
)
@click.option(
    "--story", default="", metavar="NAME", help="Play this story alone, not each in turn."
)
@click.option("--json", is_flag=True, help="Print the figures as JSON.")
@config_option
def command(
    rules: str,
    against: str,
    party: int,
    games: int,
    seed: int,
    players: tuple[str, ...],
    story: str,
    json: bool,
    config_path: Path | None,
) -> None:
    """Play many games with no ZM, to see what a rule does.

    Add-ons are added to the default rules. A list that names a base ruleset is taken as it is.
    With no --against, the rules are compared with the default ones.
    """
    config = load_config(find_config(config_path), logins=False)
    for fault in config.faults:
        print(fault, file=sys.stderr)
    rulesets = [_ruleset(config, rules, "--rules"), _ruleset(config, against, "--against")]
    plans = list(
        dict.fromkeys(Plan(each, who, party, story) for who in players for each in rulesets)
    )
    records: dict[Plan, list[Record]] = defaultdict(list)
    played, hidden = run(config.path, plans, games, seed), not sys.stderr.isatty()
    with click.progressbar(played, len(plans) * games, file=sys.stderr, hidden=hidden) as progress:
        for plan, record in progress:
            records[plan].append(record)
    summaries = [summarise(plan, records[plan]) for plan in plans]
    click.echo(msgspec.json.encode(summaries).decode() if json else report(summaries))
    if any(each.faults for each in summaries):
        sys.exit(1)


def _ruleset(config: Config, typed: str, option: str) -> tuple[str, ...]:
    registry, director = config.registry, directing_rule(config.registry).name
    names = [name for each in typed.split(",") if (name := rule_name(each))]
    has_base = any(registry.installed[name].base for name in names if name in registry.installed)
    names = names if has_base else [*config.games.default_rules, *names]
    return tuple(
        each for each in registry.checked_rules([*names, director], option) if each != director
    )
